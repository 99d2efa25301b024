package dev.study.cli.results;

import static org.assertj.core.api.Assertions.assertThat;

import dev.study.cli.Project;
import dev.study.core.Attempt;
import dev.study.core.TrialId;
import dev.study.core.result.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What was stored in format 1 must open, whole, in every later version. The sample is never written again. */
class StoredSampleTest {
    private Project project;

    @BeforeEach
    void copySample(@TempDir Path folder) throws Exception {
        project = new Project(folder);
        Path sample = Path.of(
                StoredSampleTest.class.getResource("/dev/study/cli/format-1").toURI());
        try (Stream<Path> paths = Files.walk(sample)) {
            for (Path path : paths.skip(1).toList()) {
                Files.copy(path, folder.resolve(sample.relativize(path).toString()));
            }
        }
    }

    @Test
    void itsSealGradingAndSignatureVerify() {
        assertThat(project.study("verify", "result", "--key", "public.pem")
                        .exits(0)
                        .json()
                        .path("gradings"))
                .hasSize(1);
    }

    @Test
    void itsReportHoldsWhatWasStored() {
        Project.Ran report = project.study("report", "result").exits(1);

        assertThat(report.counts("model")).containsExactly(1, 0, 2);
        assertThat(report.counts("program")).containsExactly(1, 2, 0);
        assertThat(report.faults()).isEqualTo(Map.of("infrastructure", 1, "capacity", 1, "crash", 1));
        assertThat(report.spent("tokens")).isEqualTo(120);
    }

    @Test
    void itsTranscriptsKeptFilesAndLargeRowsAreThere() throws IOException {
        assertThat(project.study("show", "result", "r1-s1-a1").exits(0).out()).contains("Q0", "A0");
        try (Result result = project.open("result")) {
            Attempt large = result.trial(TrialId.parse("r1-s3-a2")).attempt();
            assertThat(large.observations().get(0).product().value().asString()).hasSize(66_000);
            assertThat(Files.readString(result.blob(large.files().get(0).blob())))
                    .isEqualTo("Q2\n");
        }
    }

    @Test
    void itsRubricDoesNotDifferFromItselfInALaterVersion() throws IOException {
        Path stored = project.folder.resolve("result");
        try (Stream<Path> paths = Files.walk(stored)) {
            for (Path path : paths.toList()) {
                Files.copy(path, project.folder.resolve("again").resolve(stored.relativize(path)));
            }
        }
        String grading =
                project.study("grade", "again").exits(0).json().path("grading").asString();

        assertThat(project.study("compare", "result", "again", "--grading-b", grading, "--format", "json")
                        .json()
                        .at("/overlap/differences")
                        .toString())
                .contains("assertions")
                .doesNotContain("rubric");
    }

    @Test
    void itCanBeGradedAgain() {
        project.write("other.yaml", "criteria: [{id: any, assertion: {contains: A}}]");

        String grading = project.study("grade", "result", "--rubric", "other.yaml")
                .exits(0)
                .json()
                .path("grading")
                .asString();

        assertThat(project.study("report", "result", "--grading", grading)
                        .exits(1)
                        .counts("program"))
                .containsExactly(2, 0, 1);
    }
}
