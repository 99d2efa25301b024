package dev.study.cli.grading;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.study.api.Run;
import dev.study.api.Study;
import dev.study.cli.Project;
import dev.study.core.Control;
import dev.study.core.StudyException;
import dev.study.core.internal.io.Json;
import dev.study.report.Report;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The command and the library run a study in one way. */
class RunPipelineTest extends JudgeCase {
    @BeforeEach
    void declare() {
        project.quiz(4, arm("openai", "") + ASKED + JUDGE);
    }

    private Study study() {
        return Study.from(project.folder.resolve("study.yaml"))
                .environment(project.environment)
                .under(project.folder.resolve("results"));
    }

    @Test
    void bothReportWhenTheJudgesCannotStart() {
        // This result is never judged, so a replay of it has no recording for the judges.
        project.study("execute", "study.yaml", "--out", "out").exits(0);
        Study replayed = study().replay(project.folder.resolve("out"));

        Project.Ran command = project.run("--replay", "out").exits(1);
        Report report = replayed.run();
        List<StudyException> told = new ArrayList<>();
        try (Run run = replayed.run(told::add)) {
            assertThat(run.shortfalls()).isEqualTo(told);
        }

        assertThat(report.scores().get(0).unknown()).isEqualTo(4);
        assertThat(Json.parseOrMissing(Json.string(report.scores())))
                .isEqualTo(command.json().get("scores"));
        assertThat(told).singleElement().satisfies(why -> {
            assertThat(why).hasMessageStartingWith("nothing was judged: ");
            assertThat(command.err()).contains("study:" + why.code() + " " + why.getMessage());
        });
        assertThat(asked()).isEmpty();
    }

    @Test
    void bothReportTheJudgesLabels() {
        Project.Ran command = project.run().exits(0);
        Report report = study().run();

        assertThat(report.scores().get(0).achieved()).isEqualTo(2);
        assertThat(Json.parseOrMissing(Json.string(report.scores())))
                .isEqualTo(command.json().get("scores"));
    }

    @Test
    void stoppedJudgesLeaveASealedResultAndNoReport() {
        var stopsTheJudges = new Run.Listener() {
            @Override
            public void shortfall(StudyException why) {
                throw new AssertionError(why);
            }

            @Override
            public <T> T during(Run.Stage stage, Control control, Function<Control, T> work) {
                if (stage == Run.Stage.JUDGING) {
                    control.drain();
                }
                return work.apply(control);
            }
        };

        try (Run run = study().run(stopsTheJudges)) {
            assertThat(run.result().sealed()).isTrue();
            assertThat(run.grading()).isPresent();
            assertThatThrownBy(run::requireReport).hasMessageContaining("finish it with study judge");
        }
    }
}
