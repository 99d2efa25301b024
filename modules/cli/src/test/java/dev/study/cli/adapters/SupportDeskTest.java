package dev.study.cli.adapters;

import static org.assertj.core.api.Assertions.assertThat;

import dev.study.cli.Project;
import dev.study.grading.Judgment;
import dev.study.grading.Verdict;
import dev.study.testkit.Slow;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Slow
class SupportDeskTest {
    private Project project;

    @BeforeEach
    void copyTheExample(@TempDir Path folder) throws IOException {
        Path example = Workers.CLIENTS.resolveSibling("examples/support-desk");
        project = new Project(folder);
        try (Stream<Path> files = Files.walk(example.resolve("studies"))) {
            for (Path file : files.filter(file -> file.toString().matches(".*\\.(py|json)"))
                    .toList()) {
                project.write(example.relativize(file).toString(), Files.readString(file));
            }
        }
        project.environment.put("PATH", Path.of(Workers.PYTHON).getParent() + ":" + System.getenv("PATH"));
    }

    @Test
    void theCapacityStudyQualifiesTheQualityStudyInWhichOnlyMemoryRecallsEarlierFacts() {
        assertThat(project.study("run", "quality").exit()).isNotZero();
        Project.Ran capacity = project.study("run", "capacity", "--out", "study-results/capacity", "--format", "json")
                .exits(0);
        assertThat(capacity.counts("memory")).containsExactly(2, 0, 0);

        project.study("execute", "quality", "--out", "out").exits(0);

        List<Judgment> judgments = Workers.judgments(project);
        assertThat(judgments)
                .hasSize(16)
                .filteredOn(judgment -> judgment.verdict() != Verdict.ACHIEVED)
                .map(judgment -> judgment.trial() + " " + judgment.criterion() + " " + judgment.verdict())
                .containsExactly("r1-s1-a1 earlier unsuccessful", "r1-s2-a1 earlier unsuccessful");
        assertThat(judgments)
                .filteredOn(judgment -> judgment.method().equals("trace"))
                .hasSize(4)
                .allSatisfy(judgment -> assertThat(judgment.references().get(0)).contains("/evidence#"));
    }

    @Test
    void itsAdapterFindsMistakesInEachOfTheBundlesFiles() throws IOException {
        replace("studies/desk/profiles/local.json", "\"window\": 4", "\"window\": 0");
        replace("studies/desk/scenarios/morning.json", "\"says\": \"Thank", "\"said\": \"Thank");
        replace("studies/capacity/rubric.json", "mostToolCallsPerGoal", "mostCalls");

        assertThat(project.study("check", "capacity").exits(64).err())
                .contains(
                        "local.json:3: the settings: window must be",
                        "morning.json:11: goal \"thanks\"",
                        "rubric.json:5: the assertion");
    }

    @Test
    void itsCopyOfTheClientIsCurrent() {
        assertThat(project.folder.resolve("studies/desk/study_worker.py"))
                .hasSameBinaryContentAs(Workers.CLIENTS.resolve("python/study_worker.py"));
    }

    private void replace(String file, String old, String with) throws IOException {
        project.write(file, Files.readString(project.folder.resolve(file)).replace(old, with));
    }
}
