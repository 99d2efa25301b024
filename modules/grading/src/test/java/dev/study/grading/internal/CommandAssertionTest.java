package dev.study.grading.internal;

import static dev.study.grading.Verdict.ACHIEVED;
import static dev.study.grading.Verdict.UNKNOWN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.study.core.internal.io.Json;
import dev.study.grading.Judgment;
import dev.study.grading.Verdict;
import dev.study.testkit.Slow;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Slow
class CommandAssertionTest {
    private final Fixture trial = Fixture.answering("four").key("4; $(echo x)");

    @BeforeEach
    void useFolder(@TempDir Path folder) {
        trial.folder = folder;
    }

    private Judgment judgedBy(String script, String options) throws IOException {
        Files.writeString(trial.folder.resolve("grade.sh"), script);
        return trial.judgment("{command: [sh, grade.sh, '{{a}}']" + options + "}");
    }

    @Test
    void theProgramGetsTheRowProductEvidenceAndFilesButNotTheArm() throws IOException {
        trial.evidence("note", "answer", "{'n': 1}").file("out/a.txt", "kept");
        Path seen = trial.folder.resolve("seen");
        Judgment judgment = judgedBy(
                "cat > \"$SEEN\"; printf '{\"verdict\": \"achieved\", \"reason\": \"%s %s\"}' \"$1\" $(cat files/out/a.txt)",
                ", env: {SEEN: '" + seen + "'}");
        assertThat(judgment.verdict()).isEqualTo(ACHIEVED);
        assertThat(judgment.reason()).isEqualTo("4; $(echo x) kept");
        assertThat(Json.parse(Files.readString(seen))).isEqualTo(Fixture.json("""
                {'scenario': 's1', 'goal': 'answer', 'row': {'a': '4; $(echo x)'}, 'input': 'question', 'output': 'four',
                 'product': {'value': 'four', 'partial': false}, 'evidence': [{'event': 'note', 'goal': 'answer', 'value': {'n': 1}}],
                 'files': {'out/a.txt': 'files/out/a.txt'}}"""));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"score": 0.7}                          | threshold: 0.7 | ACHIEVED     | 0.7
            {"score": 0.6, "verdict": "achieved"}   | threshold: 0.7 | UNSUCCESSFUL | 0.6
            {"score": 0.9, "verdict": "unknown"}    | threshold: 0.7 | UNKNOWN      |
            {"score": 0.6, "verdict": "achieved"}   | critical: true | ACHIEVED     | 0.6
            {"score": 0.6}                          | critical: true | UNKNOWN      | 0.6
            {"score": 0}                            | critical: true | UNKNOWN      | 0
            {"score": 1}                            | critical: true | UNKNOWN      | 1
            {"score": 1}                            | scale: [1, 5]  | MEASURED     | 1
            {"score": -1.5}                         | scale: [-2, 2] | MEASURED     | -1.5
            {"score": 0}                            | scale: [1, 5]  | UNKNOWN      |
            {"verdict": "achieved"}                 | scale: [1, 5]  | UNKNOWN      |
            {"verdict": "measured"}                 | scale: [1, 5]  | UNKNOWN      |
            {"score": 3}              | scale: [1, 5], threshold: 4  | UNSUCCESSFUL | 3
            {"score": 7, "verdict": "achieved"}     | critical: true | UNKNOWN      |
            {"score": 1, "verdict": "pass"}         | critical: true | UNKNOWN      |
            {"verdict": {"a": 1}}                   | critical: true | UNKNOWN      |
            {}                                      | critical: true | UNKNOWN      |
            achieved                                | critical: true | UNKNOWN      |
            """)
    void whatItPrintsBecomesTheVerdict(String printed, String option, Verdict verdict, @Nullable Double score) {
        Judgment judgment = trial.judgments(
                        "criteria: [{id: c, " + option + ", assertion: {command: [echo, '" + printed + "']}}]")
                .get(0);
        assertThat(judgment.verdict()).isEqualTo(verdict);
        assertThat(judgment.score()).isEqualTo(score);
    }

    @Test
    void aProgramThatFailsOrHangsGivesUnknown() throws IOException {
        Judgment failed = judgedBy("echo '{\"verdict\": \"achieved\"}'; echo broken >&2; exit 3", "");
        assertThat(failed.verdict()).isEqualTo(UNKNOWN);
        assertThat(failed.reason()).contains("status 3", "broken");
        Judgment hung = judgedBy("sleep 600", ", timeout: 100");
        assertThat(hung.verdict()).isEqualTo(UNKNOWN);
        assertThat(hung.reason()).contains("timeout of 100 ms");
    }

    @Test
    void theReasonHoldsNoPassedKeyAndNoTemporaryFolder() throws IOException {
        trial.environment.putAll(Map.of("PASSED", "made-up-key-123", "OTHER", "withheld"));
        assertThat(judgedBy("echo \"$PASSED $OTHER $HOME\" >&2; exit 1", ", passEnv: [PASSED]")
                        .reason())
                .endsWith("[redacted]  ./home");
    }

    @Test
    void theReasonIsTheSameWhereverTheStudyLies() throws IOException {
        Path real = Files.createDirectories(trial.folder.resolve("a long way down/study"));
        Path link = Files.createSymbolicLink(trial.folder.resolve("mount"), real.resolve(".."));
        Files.writeString(
                real.resolveSibling("grade.sh"),
                "for i in $(seq 20); do echo \"$0 $(cd -P \"${0%/*}\"; pwd)/lib.sh\"; done >&2; exit 1");

        for (Path folder : List.of(real, link.resolve("study"))) {
            trial.folder = folder;
            assertThat(trial.judgment("{command: [sh, ../grade.sh]}").reason())
                    .isEqualTo("the grader exited with status 1: "
                            + "../grade.sh ../lib.sh\n".repeat(20).strip());
        }
    }

    @Test
    void aProgramThatChangesWhileItGradesEndsTheGrading() {
        assertThatThrownBy(() -> judgedBy("echo '# edited' >> \"$0\"\n", "")).hasMessageContaining("grade.sh changed");
    }

    @Test
    void aFieldInsideAScriptIsRefused() {
        assertThat(trial.refusalOf("{command: [sh, -c, 'grep {{a}}']}")).contains("would run as code");
    }
}
