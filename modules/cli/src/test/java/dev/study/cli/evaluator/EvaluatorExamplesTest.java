package dev.study.cli.evaluator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.study.testkit.NeedsSandbox;
import dev.study.testkit.Repository;
import dev.study.testkit.Slow;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(NeedsSandbox.class)
@Slow
class EvaluatorExamplesTest extends EvaluationCase {
    private static final Path EXAMPLES = Repository.ROOT.resolve("examples/evaluator");

    /** Passes the right delivery, and returns the leaves that the wrong one fails. */
    private List<String> failures(String example) {
        String manifest = EXAMPLES.resolve(example).resolve("manifest.yaml").toString();
        project.study("evaluate", manifest, "right").exits(0);
        return project.study(
                        "evaluate",
                        manifest,
                        "wrong",
                        "--artifact",
                        EXAMPLES.resolve(example).resolve("wrong").toString())
                .exits(1)
                .json()
                .path("findings")
                .valueStream()
                .map(finding -> finding.at("/obligationIds/0").asString())
                .toList();
    }

    @Test
    void theCommandLineToolThatLeavesTiesUnsortedFails() {
        assertThat(failures("cli")).containsExactly("breaks-ties");
    }

    @Test
    void theMavenProjectWithGreenTestsAndUnfairSharesFails() {
        assertThat(failures("maven")).containsExactly("fair");
    }

    @Test
    void theWebAppThatLosesItsLastItemAndRendersMarkupFails() {
        needsBrowser();
        assertThat(failures("web")).containsExactly("survives", "shows");
    }
}
