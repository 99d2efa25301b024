package dev.study.cli.evaluator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.study.core.Control;
import dev.study.core.internal.io.Json;
import dev.study.testkit.NeedsSandbox;
import dev.study.testkit.Slow;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import tools.jackson.databind.JsonNode;

@ExtendWith(NeedsSandbox.class)
@Slow
class CalibrationTest extends MeasureCase {
    private String sample(String id, String says, String gold) {
        return entry(id, says, "gold: " + gold + ", leaves: {works: " + gold + "}");
    }

    private void set(String... samples) {
        project.write("set.yaml", "labels: constructed\nsamples:\n" + String.join("", samples));
    }

    @Test
    void everyShippedSampleBehavesAsItsGoldSays() {
        EvaluationCase.needsBrowser();
        project.write("measure.yaml", "budget: {duration: 5m}\n");

        JsonNode samples = measure("calibrate").exits(0).json().at("/passes/0/samples");

        assertThat(samples.size()).isGreaterThanOrEqualTo(24);
        assertThat(samples.valueStream().filter(sample -> !sample.path("passed").asBoolean()))
                .isEmpty();
        List<String> covered = samples.valueStream()
                .flatMap(sample -> sample.path("tags")
                        .valueStream()
                        .map(tag -> tag.asString() + " " + sample.path("gold").asString()))
                .toList();
        for (String channel : List.of("files", "process", "http", "restart", "browser")) {
            assertThat(covered).contains(channel + " pass", channel + " fail", channel + " indeterminate");
        }
        assertThat(covered)
                .contains(
                        "hard-coded fail",
                        "empty-tests fail",
                        "readme-orders fail",
                        "lost-on-restart fail",
                        "unusual-solution pass");
    }

    @Test
    void eachKindOfErrorIsCountedAndARecheckOfTheMissesIsReportedApart() throws IOException {
        set(
                sample("right", "pass", "pass"),
                sample("fooled", "pass", "fail"),
                sample("harsh", "fail", "pass"),
                sample("shy", "indeterminate", "fail"),
                sample("honest", "indeterminate", "indeterminate"),
                sample("broken", "babble", "indeterminate"));
        project.write("measure.yaml", evaluator() + "samples: set.yaml\ntotalInvocations: 20\n");

        JsonNode first = measure("calibrate").exits(0).json().at("/passes/0");

        for (String level : List.of("whole", "leaves")) {
            assertThat(first.path(level).valueStream().map(MeasureCase::share))
                    .containsExactly("1/4", "1/4", "1/4", "1/2", "1/4", "1/6");
        }
        // Wilson's interval for 1 of 4, and for 2 of 4 where the failure may have been that error.
        assertThat(first.at("/whole/wrongAbstentions/interval/0").asDouble()).isBetween(0.0455, 0.0457);
        assertThat(first.at("/whole/wrongAbstentions/interval/1").asDouble()).isBetween(0.6993, 0.6995);
        assertThat(first.at("/whole/falsePasses/interval/1").asDouble()).isBetween(0.8499, 0.8501);
        assertThat(first.at("/samples/5/mark").asString()).isEqualTo("no-verdict");
        assertThat(first.at("/cost/invocations").asInt()).isBetween(6, 7);
        project.study("verify", "out/" + first.at("/samples/0/record").asString())
                .exits(0);

        JsonNode again = measure("calibrate", "--recheck").exits(0).json();

        assertThat(again.at("/passes/0")).isEqualTo(first);
        assertThat(again.at("/passes/1/round").asInt()).isEqualTo(1);
        assertThat(started().subList(6, started().size())).containsExactly("fooled", "harsh", "shy", "broken");
        assertThat(project.study("evaluation", "calibrate", "measure.yaml", "out")
                        .exits(0)
                        .out())
                .containsPattern("false passes +1 of 4 +4.6% to 85.0%")
                .contains("First pass", "Recheck 1", "Missed fooled (evaluations/0002): false-pass");
        assertThat(started()).hasSize(10);
        assertThat(Json.parse(Files.readString(project.folder.resolve("out/report.json"))))
                .isEqualTo(again);
    }

    @Test
    void noSandboxShowsTheGoldEvenInAFolderThatItMayRead() {
        project.write("manifest.yaml", """
                targets: [{id: spec, path: SPEC.md}]
                runtime: {readPaths: [.]}
                complete: true
                obligations:
                  - id: works
                    quote: It works
                    check:
                      process: {argv: [sh, -c, "cd '%s'; cat SPEC.md set.yaml measure.yaml out/budget.jsonl"]}
                      expect: {stdout: {equals: It works.}}
                """.formatted(project.folder));
        set(sample("curious", "pass", "pass"));
        project.write("measure.yaml", "samples: set.yaml\n");

        assertThat(measure("calibrate")
                        .exits(0)
                        .json()
                        .at("/passes/0/samples/0/mark")
                        .asString())
                .isEqualTo("right-verdict");
    }

    @Test
    void anInterruptedCalibrationCarriesOnButNotWithOtherGold() throws IOException {
        set(sample("only", "pass", "pass"));
        project.write("measure.yaml", "samples: set.yaml\n");
        project.study(Control::drain, "evaluation", "calibrate", "measure.yaml", "out")
                .exits(130);
        assertThat(started()).isEmpty();

        set(sample("only", "pass", "fail"));
        assertThat(measure("calibrate").exits(64).err()).contains("\"only\" has been added, removed or changed");

        set(sample("only", "pass", "pass"));
        measure("calibrate").exits(0);
        assertThat(started()).containsExactly("only");
    }

    @Test
    void everyMistakeInASetIsNamedBeforeAnythingIsWritten() {
        set(
                entry("a", "pass", "gold: maybe"),
                entry("b", "pass", "gold: pass, leaves: {work: pass}"),
                entry("c", "pass", "gold: pass, leaves: {works: fail}"),
                "  - {id: a, manifest: manifest.yaml, gold: pass}\n",
                "  - {id: d, manifest: absent.yaml, gold: pass}\n",
                "  - {id: e, manifest: manifest.yaml, artifact: ., gold: pass}\n");
        project.write("measure.yaml", evaluator() + "samples: set.yaml\ntotalInvocations: 1\n");

        assertThat(measure("calibrate").exits(64).err())
                .contains(
                        "set.yaml:3: \"gold\" must be one of",
                        "has no leaf \"work\"",
                        "that of the leaves makes a fail",
                        "\"a\" is used twice",
                        "no file \"absent.yaml\"",
                        "holds this manifest",
                        "less than the 2 invocations");
        assertThat(project.folder.resolve("out")).doesNotExist();

        project.write("measure.yaml", evaluator() + "only: [browsers]\n");
        assertThat(measure("calibrate").exits(64).err())
                .contains("did you mean \"browser\"?", "need both a collector and a judge");
    }

    @Test
    void oneDeadlineStopsItUntilThatIsRaised() throws IOException {
        set(sample("slow", "hang", "pass"), sample("found", "fail", "fail"));
        String file = evaluator() + "samples: set.yaml\ntotalDuration: ";
        project.write("measure.yaml", file + "500ms\n");

        assertThat(measure("calibrate").exits(3).json().at("/progress/stop").asString())
                .isEqualTo("deadline");
        measure("calibrate").exits(3);
        assertThat(started()).containsExactly("slow");

        project.write("measure.yaml", file + "1h\n");
        JsonNode pass = measure("calibrate").exits(0).json().at("/passes/0");
        assertThat(share(pass.at("/whole/noVerdict"))).isEqualTo("1/2");
        assertThat(share(pass.path("missedDefects"))).isEqualTo("0/1");
    }
}
