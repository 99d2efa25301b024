package dev.study.core.internal.io;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AppendOnlyFileTest {
    @Test
    void aLogHasOneCreatorAndHoldsEachLineAtOnce(@TempDir Path folder) throws IOException {
        Path file = folder.resolve("log");
        try (var log = AppendOnlyFile.create(file)) {
            log.append("a\n".getBytes(UTF_8));

            assertThatThrownBy(() -> AppendOnlyFile.create(file)).isInstanceOf(FileAlreadyExistsException.class);
            assertThat(Files.readString(file)).isEqualTo("a\n");
        }
    }

    @Test
    void resumingDropsATornLineAndWorksOnAnInterruptedThread(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("log"), "a\ntorn");
        Thread.currentThread().interrupt();
        try (var log = AppendOnlyFile.resume(file, 2)) {
            log.append("b\n".getBytes(UTF_8));
            log.sync();
        } finally {
            Thread.interrupted();
        }

        assertThat(Files.readString(file)).isEqualTo("a\nb\n");
    }
}
