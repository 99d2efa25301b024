package dev.study.core.internal.io;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SecretRedactorTest {
    private final SecretRedactor secrets = new SecretRedactor();

    @Test
    void secretsThatOverlapAreAllMaskedAndTheMaskStaysWhole() {
        secrets.addPassed("shared-start");
        secrets.addPassed("shared-start-and-more");
        secrets.addPassed("act");

        assertThat(secrets.redactError(secrets.redact("shared-start-and-more, exact")))
                .isEqualTo("[redacted], ex[redacted]");
    }

    @Test
    void aPassedValueIsMaskedAsBytesEscapedAndEncoded(@TempDir Path folder) throws IOException {
        secrets.addPassed("grüne Äpfel");

        assertThat(new String(secrets.redact("é grüne Äpfel".getBytes(UTF_8)), UTF_8))
                .isEqualTo("é [redacted]");
        assertThat(secrets.redact("gr\\u00fcne \\u00c4pfel gr%C3%BCne+%C3%84pfel"))
                .isEqualTo("[redacted] [redacted]");
        assertThat(secrets.foundIn(Files.writeString(folder.resolve("log"), "grüne Äpfel")))
                .isTrue();
    }

    @Test
    void theRestOfASecretIsMaskedWhereStderrWasCut() {
        secrets.addPassed("correct horse battery\nab\ncd");

        assertThat(secrets.redactError("[9 earlier bytes left out]\nab\ncd end"))
                .endsWith("out]\n[redacted] end");
        assertThat(secrets.redactError("exited with status 1: ... horse battery end"))
                .endsWith("... [redacted] end");
    }

    @Test
    void aPlaceholderIsMaskedOnlyWhenItIsPassed() {
        secrets.add("anything");
        secrets.addPassed("password");

        assertThat(secrets.redact("anything password")).isEqualTo("anything [redacted]");
    }
}
