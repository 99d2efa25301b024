package dev.study.core.internal.dataset;

import dev.study.core.internal.document.DocumentReader;
import dev.study.core.internal.document.UnreadableFileException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Locale;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;

/**
 * Measures a workbook before it is parsed. The parser has no limits, and holds a whole row and all shared text in
 * memory.
 */
final class WorkbookLimits {
    private static final long MOST_UNPACKED = 1L << 30;
    private static final long MOST_HELD = 64L << 20;

    // The last four or three bytes read, as a number.
    private static final int ROW = 0x3c726f77; // <row
    private static final int PREFIXED_ROW = 0x3a726f77; // :row
    private static final int SHARED_TEXT = 0x3c7369; // <si
    private static final int PREFIXED_SHARED_TEXT = 0x3a7369; // :si
    private static final int CELL = 0x3c63; // <c

    private WorkbookLimits() {}

    static void check(Path file) throws IOException {
        try (var zip = new ZipFile(file.toFile())) {
            long unpacked = 0;
            for (ZipEntry part : Collections.list(zip.entries())) {
                unpacked += Math.min(Math.max(0, part.getSize()), MOST_UNPACKED + 1);
            }
            if (unpacked > MOST_UNPACKED) {
                throw tooLarge("the workbook unpacks to more than the limit of 1 GiB");
            }
            for (ZipEntry part : Collections.list(zip.entries())) {
                String name = part.getName().toLowerCase(Locale.ROOT);
                boolean held = name.contains("sharedstrings") || name.endsWith("styles.xml");
                if (held || name.contains("worksheets/")) {
                    scan(zip, part, held ? MOST_HELD : MOST_UNPACKED);
                }
            }
        }
    }

    private static void scan(ZipFile zip, ZipEntry part, long most) throws IOException {
        var checksum = new CRC32();
        byte[] buffer = new byte[1 << 16];
        long size = 0;
        long rows = 0;
        int rowBytes = 0;
        int cells = 0;
        int last = 0;
        try (InputStream in = new CheckedInputStream(zip.getInputStream(part), checksum)) {
            for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
                for (int i = 0; i < count; i++) {
                    cells += (last & 0xffff) == CELL && buffer[i] < 'A' ? 1 : 0;
                    last = (last << 8) | (buffer[i] & 0xff);
                    boolean row = last == ROW || last == PREFIXED_ROW;
                    if (row || (last & 0xffffff) == SHARED_TEXT || (last & 0xffffff) == PREFIXED_SHARED_TEXT) {
                        rows += row ? 1 : 0;
                        rowBytes = 0;
                        cells = 0;
                    } else if (++rowBytes > DocumentReader.MAX_BYTES) {
                        throw DatasetFile.rowTooLarge(rows);
                    } else if (cells > DatasetFile.MOST_COLUMNS) {
                        throw DatasetFile.tooWide(rows);
                    }
                }
                size += count;
                if (size > part.getSize()) {
                    throw new ZipException(part.getName() + " unpacks to more than its stated size");
                }
                if (size > most) {
                    throw tooLarge("the workbook's text unpacks to more than the limit of 64 MiB");
                }
            }
        }
        if (checksum.getValue() != part.getCrc()) {
            throw new ZipException(part.getName() + " does not match its checksum");
        }
    }

    private static UnreadableFileException tooLarge(String what) {
        return new UnreadableFileException(1, what, "save the sheet as CSV UTF-8");
    }
}
