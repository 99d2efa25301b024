package dev.study.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.study.core.StudyException;
import dev.study.core.TrialId;
import dev.study.core.result.Result;
import dev.study.report.Report;
import dev.study.report.Score;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StudyTest {
    private static final List<Map<String, Object>> ROWS =
            List.of(Map.of("word", "kiwi", "loud", "KIWI"), Map.of("word", "fig", "loud", "FIG"));

    @TempDir
    Path folder;

    private Study words() {
        return Study.named("shouting")
                .rows(ROWS)
                .input("{{word}}")
                .criterion("loud", Map.of("equals", "{{loud}}"))
                .under(folder);
    }

    @Test
    void aStudyBuiltInCodeRunsAndReports() {
        Report report = words().arm("echo", Map.of("command", List.of("cat")))
                .arm("shout", Map.of("command", List.of("tr", "a-z", "A-Z")))
                .set("repetitions", 2)
                .run();

        assertThat(report.scores()).map(Score::achieved).map(Number::intValue).containsExactly(0, 4);
        try (Result result = Result.open(Path.of(report.path()))) {
            assertThat(result.trial(TrialId.parse("r2-s2-a2"))
                            .attempt()
                            .observations()
                            .get(0)
                            .product()
                            .value()
                            .asString())
                    .isEqualTo("FIG");
        }
    }

    @Test
    void codeAddsToAFileAndLeavesTheEarlierStudyAsItWas() throws IOException {
        Path file = Files.writeString(folder.resolve("study.yaml"), """
                scenarios: [{id: s, input: hi}]
                arms: {first: {command: [cat]}}
                criteria: [{id: same, assertion: {equals: hi}}]
                """);
        Study plain = Study.from(file).under(folder);

        Report report = plain.arm("second", Map.of("command", List.of("cat")))
                .criterion("other", Map.of("contains", "x"))
                .set("score", "judgments")
                .run();

        assertThat(report.scores())
                .map(score -> score.arm() + " " + score.achieved() + "/" + score.total())
                .containsExactly("first 1/2", "second 1/2");
        assertThat(plain.check().trials()).isEqualTo(1);
    }

    @Test
    void aMistakeInCodeIsRefusedLikeOneInAFile() {
        assertThatThrownBy(() -> words().arm("a", Map.of("recorded", "{{loud}}"))
                        .set("repetitons", 2)
                        .check())
                .isInstanceOf(StudyException.class)
                .hasMessageContaining("did you mean \"repetitions\"?");
        assertThatThrownBy(
                        () -> words().arm("a", Map.of("recorded", "{{loud}}")).arm("a", Map.of("recorded", "{{word}}")))
                .hasMessageContaining("duplicate arm");
    }
}
