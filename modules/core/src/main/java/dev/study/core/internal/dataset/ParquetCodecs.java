package dev.study.core.internal.dataset;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import dev.study.core.internal.document.UnreadableFileException;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.zip.GZIPInputStream;
import org.apache.commons.compress.compressors.lz4.BlockLZ4CompressorInputStream;
import org.apache.commons.compress.compressors.snappy.SnappyCompressorInputStream;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.compression.CompressionCodecFactory;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;

/** Unpacks Parquet's pages. The library's own codecs need Hadoop. */
final class ParquetCodecs implements CompressionCodecFactory {
    private static final int SNAPPY_WINDOW = 1 << 16;

    @Override
    public BytesInputCompressor getCompressor(CompressionCodecName codec) {
        throw new UnsupportedOperationException("Study writes no Parquet");
    }

    @Override
    public BytesInputDecompressor getDecompressor(CompressionCodecName codec) {
        return new Decompressor(codec);
    }

    @Override
    public void release() {}

    private record Decompressor(CompressionCodecName codec) implements BytesInputDecompressor {
        @Override
        public BytesInput decompress(BytesInput packed, int size) throws IOException {
            if (size > Runtime.getRuntime().maxMemory() / 3) {
                throw new UnreadableFileException(
                        1,
                        "a page of the file unpacks to " + (size >> 20) + " MiB, which does not fit in memory",
                        "write it with smaller pages, and no row past the limit of 16 MiB");
            }
            byte[] page = new byte[size];
            if (size > 0) {
                try (InputStream in = unpacking(packed.toInputStream())) {
                    if (in.readNBytes(page, 0, size) < size) {
                        throw new EOFException("a page is cut short");
                    }
                }
            }
            return BytesInput.from(page);
        }

        private InputStream unpacking(InputStream in) throws IOException {
            return switch (codec) {
                case UNCOMPRESSED -> in;
                case SNAPPY -> new SnappyCompressorInputStream(in, SNAPPY_WINDOW);
                case GZIP -> new GZIPInputStream(in, 1 << 16);
                case ZSTD -> new ZstdInputStreamNoFinalizer(in);
                case LZ4_RAW -> new BlockLZ4CompressorInputStream(in);
                default ->
                    throw new UnreadableFileException(
                            1, "the file is compressed with " + codec, "write it with snappy, zstd, gzip or lz4");
            };
        }

        @Override
        public void decompress(ByteBuffer packed, int packedSize, ByteBuffer to, int size) {
            throw new UnsupportedOperationException("pages are read on the heap");
        }

        @Override
        public void release() {}
    }
}
