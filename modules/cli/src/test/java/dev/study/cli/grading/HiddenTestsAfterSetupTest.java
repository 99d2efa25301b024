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

/** Hidden tests see the folder as the trial left it, with the work of {@code setup}. */
@ExtendWith(NeedsSandbox.class)
@Slow
class HiddenTestsAfterSetupTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            echo ok >made           | echo cat made >run               | changes  | achieved     | their end
            echo ok >made           | echo cat made >run               | ["**"]   | achieved     | their end
            echo ok >made           | rm made; echo cat made >run      | changes  | unsuccessful | status 1
            echo false >run; mkdir d | true                            | changes  | unsuccessful | status 1
            rm run                  | true                             | changes  | unsuccessful | status
            chmod +x tool           | echo ./tool >run                 | changes  | achieved     | their end
            ln -s /bin/true t; ln -s run r | echo './t && test -L r' >run | changes | achieved    | their end
            touch a; echo cat $PWD/a >b | echo sh b >run               | changes  | achieved     | their end
            touch a; echo cat $PWD/a >b | echo sh b >run; rm a         | changes  | unsuccessful | status 1
            echo A=1 >.env          | echo cat .env >run               | changes  | unknown      | ".env"
            echo A=1 >.env          | true                             | changes  | achieved     | their end
            ln -s /nowhere/data d   | echo cat d >run                  | changes  | unknown      | "d"
            truncate -s 300M big    | echo test -f big >run            | changes  | unknown      | "big"
            mkdir out               | touch out/a; rm run              | changes  | unsuccessful | status
            """)
    void aVerdictNeedsTheFolderThatTheTrialHad(
            String setup, String work, String keep, String verdict, String reason, @TempDir Path folder) {
        var project = new Project(folder);
        project.write("start/tool", "true\n");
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
