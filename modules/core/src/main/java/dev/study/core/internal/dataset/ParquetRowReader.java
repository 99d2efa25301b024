package dev.study.core.internal.dataset;

import dev.study.core.StudyException;
import dev.study.core.internal.document.UnreadableFileException;
import dev.study.core.internal.io.Json;
import dev.study.spi.internal.Text;
import java.io.IOException;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.LocalInputFile;
import org.apache.parquet.io.MessageColumnIO;
import org.apache.parquet.io.RecordReader;
import org.apache.parquet.schema.MessageType;
import tools.jackson.databind.node.ObjectNode;

/** Reads a Parquet file, one row group at a time. A row's number stands in for its line. */
final class ParquetRowReader {
    private ParquetRowReader() {}

    static boolean read(DatasetFile file, DatasetFileReader.Visitor visitor) {
        ParquetReadOptions options = ParquetReadOptions.builder(new PlainParquetConfiguration())
                .withCodecFactory(new ParquetCodecs())
                .usePageChecksumVerification(true)
                .build();
        var input = new LocalInputFile(file.path()) {
            /** The library's messages name the file by this. */
            @Override
            public String toString() {
                return file.name();
            }
        };
        try (ParquetFileReader reader = ParquetFileReader.open(input, options)) {
            visit(reader, visitor);
            return true;
        } catch (StudyException known) {
            throw known;
        } catch (IOException | RuntimeException e) {
            for (Throwable cause = e; cause != null; cause = cause.getCause()) {
                if (cause instanceof UnreadableFileException known) {
                    throw known;
                }
            }
            throw new UnreadableFileException(
                    1,
                    "the file is damaged, or is no Parquet file: " + Text.shorten(Text.line(Text.reason(e)), 200),
                    "fetch or write it again");
        } catch (OutOfMemoryError e) {
            throw new UnreadableFileException(
                    1,
                    "a row group of the file does not fit in memory, or the file is damaged",
                    "write it with smaller row groups, and no row past the limit of 16 MiB");
        }
    }

    private static void visit(ParquetFileReader reader, DatasetFileReader.Visitor visitor) throws IOException {
        MessageType schema = reader.getFileMetaData().getSchema();
        if (schema.getFieldCount() > DatasetFile.MOST_COLUMNS) {
            throw DatasetFile.tooWide(1);
        }
        MessageColumnIO columns = new ColumnIOFactory().getColumnIO(schema);
        var builder = new ParquetRowBuilder(schema);
        for (PageReadStore group = reader.readNextRowGroup(); group != null; group = reader.readNextRowGroup()) {
            RecordReader<ObjectNode> rows = columns.getRecordReader(group, builder);
            for (long left = group.getRowCount(); left > 0; left--) {
                int line = builder.startRow();
                ObjectNode row = rows.read();
                if (Json.depth(row) > Json.MAX_DEPTH) {
                    throw UnreadableFileException.tooDeep(line);
                }
                visitor.row(line, row);
                if (visitor.done()) {
                    return;
                }
            }
        }
    }
}
