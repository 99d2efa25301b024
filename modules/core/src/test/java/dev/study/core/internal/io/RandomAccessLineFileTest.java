package dev.study.core.internal.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.EOFException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RandomAccessLineFileTest {
    @Test
    void anyPlaceReadsAsItIsInTheFile(@TempDir Path folder) throws IOException {
        var random = new Random(1);
        byte[] content = new byte[3_000_001];
        random.nextBytes(content);
        try (var file = new RandomAccessLineFile(Files.write(folder.resolve("lines"), content))) {
            for (int i = 0; i < 2_000; i++) {
                int from = random.nextInt(content.length);
                int to = Math.min(content.length, from + random.nextInt(i % 10 == 0 ? 50_000 : 500));
                assertThat(file.at(from, to - from)).isEqualTo(Arrays.copyOfRange(content, from, to));
            }
        }
    }

    @Test
    void whatIsAppendedLaterIsFound(@TempDir Path folder) throws IOException {
        Path path = Files.writeString(folder.resolve("lines"), "one\n");
        try (var file = new RandomAccessLineFile(path)) {
            assertThat(file.at(0, 3)).asString().isEqualTo("one");
            assertThatThrownBy(() -> file.at(4, 3)).isInstanceOf(EOFException.class);

            Files.writeString(path, "two\n", StandardOpenOption.APPEND);

            assertThat(file.at(4, 3)).asString().isEqualTo("two");
        }
    }
}
