package dev.study.cli.evaluator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.study.cli.Project;
import dev.study.testkit.NeedsSandbox;
import dev.study.testkit.Slow;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(NeedsSandbox.class)
@Slow
class EvaluationStepsTest extends EvaluationCase {
    private static String before(String step) {
        return "[" + step + ", " + shell("true", "{exit: 0}") + "]";
    }

    @Test
    void aStepWithNoExpectMustSucceed() {
        String service = "services: {entry: web, nodes: [{id: web, argv: [sh, -c, 'exec python3 -m http.server"
                + " -b 127.0.0.1 $PORT']}]}\n";

        Project.Ran ran = evaluate(service
                        + checks(
                                before("{process: {argv: ['true']}}"),
                                before("{process: {argv: ['false']}}"),
                                before(shell("false", "{exit: 1}")),
                                before("{file: {path: README.md}}"),
                                before("{file: {path: absent}, expect: {}}"),
                                before("{http: {path: /README.md}}"),
                                before("{http: {path: /absent}}")))
                .exits(1);

        assertThat(judgments(ran)).containsExactly("pass", "fail", "pass", "pass", "fail", "pass", "fail");
        assertThat(ran.out()).contains("shows the exit status 1, and a step with no expect must succeed");
    }
}
