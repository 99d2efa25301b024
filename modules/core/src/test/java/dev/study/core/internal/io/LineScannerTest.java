package dev.study.core.internal.io;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LineScannerTest {
    @Test
    void everyLineComesBackWithItsPlaceWhateverItsBytesAndLength(@TempDir Path folder) throws IOException {
        var random = new Random(0);
        byte[] bytes = new byte[400_000];
        random.nextBytes(bytes);
        Arrays.fill(bytes, 100_000, 250_000, (byte) 0x8a);
        Arrays.fill(bytes, 65_530, 65_540, (byte) '\n');
        bytes[bytes.length - 1] = 'x';
        var joined = new java.io.ByteArrayOutputStream();
        LineScanner.read(Files.write(folder.resolve("lines"), bytes), (line, offset, ended) -> {
            assertThat(offset).isEqualTo(joined.size());
            assertThat(line).doesNotContain((byte) '\n');
            joined.writeBytes(line);
            if (ended) {
                joined.write('\n');
            }
        });
        assertThat(joined.toByteArray()).isEqualTo(bytes);
    }
}
