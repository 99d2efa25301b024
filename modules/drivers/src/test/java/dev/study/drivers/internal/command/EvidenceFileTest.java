package dev.study.drivers.internal.command;

import static org.assertj.core.api.Assertions.assertThat;

import dev.study.core.Cause;
import dev.study.core.Failure;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EvidenceFileTest extends CommandCase {
    @Test
    void rowsAreKeptEvenWhenTheProgramCrashesWhileItWrites() {
        String script = "printf '{\"event\":\"passage\",\"value\":\"p7\"}\\r\\n\\n{\"eve' > $STUDY_EVIDENCE; exit 3";

        assertThat(failing(arm(shell(script))).failure().cause()).isEqualTo(Cause.CRASH);
        assertThat(trial.evidence).hasSize(1).asString().contains("passage", "p7");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            echo '{"event":"tool","value":1}' > | an event of Study's own
            echo '{"value":1}' >                | line 1: write one JSON object
            echo passage >                      | line 1: write one JSON object
            ln -s "$PWD"                        | not a plain file
            """)
    void aMistakeFailsTheTrial(String start, String message) {
        Failure failure = failing(arm(shell(start + " $STUDY_EVIDENCE"))).failure();

        assertThat(failure.cause()).isEqualTo(Cause.CONTENT);
        assertThat(failure.message()).contains(message);
        assertThat(trial.evidence).isEmpty();
    }
}
