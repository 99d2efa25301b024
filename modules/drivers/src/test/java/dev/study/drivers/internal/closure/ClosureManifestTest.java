package dev.study.drivers.internal.closure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClosureManifestTest {
    private static final Path SAMPLE = Path.of("src/test/resources/closure-format-1");

    @Test
    void aClosureOfTheFirstFormatOpens() {
        ClosureManifest closure = ClosureManifest.open(SAMPLE);

        assertThat(closure.name()).isEqualTo("sample");
        assertThat(closure.layout(SAMPLE).studyFile()).isRegularFile();
        assertThat(closure.members()).extracting(ClosureEntry::path).contains("files/agent.sh");
    }

    @ParameterizedTest
    @CsvSource({
        "\"format\": 1, \"format\": 2, has format 2",
        "\"sample\", \"other\", closure.json was changed",
        "{, [, cannot read"
    })
    void aNewerOrEditedDescriptionIsRefused(String sound, String edited, String expected, @TempDir Path folder)
            throws IOException {
        Files.writeString(
                folder.resolve("closure.json"),
                Files.readString(SAMPLE.resolve("closure.json")).replace(sound, edited));

        assertThatThrownBy(() -> ClosureManifest.open(folder)).hasMessageContaining(expected);
    }
}
