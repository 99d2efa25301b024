package dev.study.cli.grading;

import static org.assertj.core.api.Assertions.assertThat;

import dev.study.cli.Project;
import dev.study.core.result.Result;
import dev.study.grading.Grading;
import dev.study.testkit.NeedsSandbox;
import dev.study.testkit.Slow;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Work of {@code setup} that was not kept decides no verdict. */
@ExtendWith(NeedsSandbox.class)
@Slow
class HiddenTestsAfterSetupTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            echo ok >made           | echo cat made >run               | changes  | unknown      | "made"
            echo ok >made           | echo cat made >run               | ["**"]   | achieved     | their end
            echo ok >made           | true                             | changes  | achieved     | their end
            echo false >run         | true                             | changes  | unknown      | "run"
            rm run                  | true                             | changes  | unknown      | "run"
            echo false >run         | echo exit 1 >run                 | changes  | unsuccessful | status 1
            mkdir out               | touch out/a; rm run              | changes  | unsuccessful | status
            true                    | echo false >run                  | changes  | unsuccessful | status 1
            """)
    void aVerdictNeedsTheFolderThatTheTrialHad(
            String setup, String work, String keep, String verdict, String reason, @TempDir Path folder) {
        var project = new Project(folder);
        project.write("start/run", "true\n");
        project.write("study.yaml", """
                scenarios: [{id: only, input: "%s"}]
                arms: {one: {command: [sh], workspace: start, setup: [sh, -c, "%s"], keep: %s}}
                criteria: [{id: passes, assertion: {tests: {command: [sh], stdin: "sh run && echo {{proof}}"}}}]
                """.formatted(work, setup, keep));

        project.run("--out", "out").exits(0);

        List<String> judgments = new ArrayList<>();
        try (Result result = project.open("out")) {
            Grading.open(result, Grading.list(result).get(0))
                    .forEach(judgment -> judgments.add(judgment.verdict() + ": " + judgment.reason()));
        }
        assertThat(judgments).singleElement().asString().startsWith(verdict).contains(reason);
    }
}
