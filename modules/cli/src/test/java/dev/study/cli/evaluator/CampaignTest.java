package dev.study.cli.evaluator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.study.testkit.NeedsSandbox;
import dev.study.testkit.Slow;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import tools.jackson.databind.JsonNode;

@ExtendWith(NeedsSandbox.class)
@Slow
class CampaignTest extends MeasureCase {
    private static final String DEVELOPMENT = "group: development";
    private static final String HOLDOUT = "group: holdout";

    private static String deliveries(String... entries) {
        return "deliveries:\n" + String.join("", entries);
    }

    private static List<String> passes(JsonNode report) {
        return report.path("passes")
                .valueStream()
                .map(pass ->
                        pass.path("round").asInt() + " " + pass.path("group").asString() + " "
                                + pass.path("deliveries").findValuesAsString("id"))
                .toList();
    }

    @Test
    @Timeout(120)
    void afterAKillNothingIsRefundedOrDoneTwice() throws IOException, InterruptedException {
        String list = deliveries(
                entry("a", "fail", DEVELOPMENT), entry("b", "hang", DEVELOPMENT), entry("c", "pass", DEVELOPMENT));
        project.write("measure.yaml", evaluator() + list);
        Process study = project.process("evaluation", "campaign", "measure.yaml", "out")
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        try {
            Path ledger = project.folder.resolve("out/evaluations/0002/ledger.jsonl");
            while (!Files.exists(ledger) || !Files.readString(ledger).contains("\"type\":\"invocation\"")) {
                assertThat(study.isAlive()).isTrue();
                Thread.sleep(20);
            }
            assertThat(measure("campaign").exits(1).err()).contains("is locked");
        } finally {
            study.destroyForcibly().waitFor();
        }
        Files.writeString(project.folder.resolve("out/budget.jsonl"), "{\"format\":1,\"ty", StandardOpenOption.APPEND);

        JsonNode resumed = measure("campaign").exits(0).json();

        assertThat(started()).containsExactly("a", "b", "c");
        assertThat(resumed.at("/progress/spent").asInt()).isEqualTo(1 + 2 + 1);
        assertThat(resumed.at("/passes/0/deliveries/1/failureClass").asString()).isEqualTo("infrastructure");
        assertThat(resumed.at("/passes/0/cost/unmeasured").asInt()).isEqualTo(1);

        project.write("measure.yaml", evaluator("pass") + list);
        JsonNode rechecked = measure("campaign", "--recheck").exits(0).json();

        assertThat(passes(rechecked)).containsExactly("0 development [a, b, c]", "1 development [b]");
        assertThat(rechecked.at("/passes/0")).isEqualTo(resumed.at("/passes/0"));
        assertThat(rechecked.at("/progress/spent").asInt()).isEqualTo(5);
    }

    @Test
    void aSealedEvaluationThatTheBooksMissedIsKeptAndLostRowsAreNoticed() throws IOException {
        project.write("measure.yaml", evaluator() + deliveries(entry("a", "pass", DEVELOPMENT)));
        JsonNode report = measure("campaign").exits(0).json();
        Path books = project.folder.resolve("out/budget.jsonl");
        List<String> rows = Files.readAllLines(books);

        Files.write(books, rows.subList(0, 2));
        assertThat(measure("campaign").exits(0).json()).isEqualTo(report);

        Files.write(books, rows.subList(0, 1));
        assertThat(measure("campaign").exits(1).err()).contains("has lost rows");

        Files.write(books, List.of(rows.get(0), rows.get(2)));
        assertThat(measure("campaign").exits(1).err()).contains("damaged at line 2");
    }

    @Test
    void theBudgetGrowsOnceAndOnlyWithAnAuthorization() throws IOException {
        String list = deliveries(
                entry("a", "pass", DEVELOPMENT), entry("b", "pass", DEVELOPMENT), entry("c", "pass", DEVELOPMENT));
        project.write("measure.yaml", evaluator() + list + "totalInvocations: 2\n");
        assertThat(measure("campaign").exits(3).json().at("/progress/waiting")).hasToString("[\"b\",\"c\"]");
        measure("campaign").exits(3);
        measure("campaign", "--additional-invocations", "9").exits(64);
        measure("campaign", "--additional-invocations", "9", "--authorization", " ")
                .exits(64);
        project.write("measure.yaml", evaluator() + list + "totalInvocations: 20\n");
        assertThat(measure("campaign").exits(64).err()).contains("began with totalInvocations: 2");
        assertThat(started()).containsExactly("a");

        project.write("measure.yaml", evaluator("fail") + list);
        JsonNode grown = measure("campaign", "--additional-invocations", "1", "--authorization", "order 17")
                .exits(3)
                .json();

        assertThat(grown.at("/progress/granted").asInt()).isEqualTo(3);
        assertThat(grown.at("/progress/authorization").asString()).isEqualTo("order 17");
        assertThat(passes(grown)).as("two evaluators").containsExactly("0 development [a]", "0 development [b]");
        assertThat(measure("campaign", "--additional-invocations", "5", "--authorization", "order 18")
                        .exits(64)
                        .err())
                .contains("grows only once");
        assertThat(started()).containsExactly("a", "b");
    }

    @Test
    void holdoutsRunLastOnAFrozenEvaluatorUntilOneIsMarkedConsumed() throws IOException {
        String list = deliveries(
                entry("odd", "babble", HOLDOUT), entry("held", "pass", HOLDOUT), entry("known", "fail", DEVELOPMENT));
        project.write("measure.yaml", evaluator() + list + "totalInvocations: 20\n");
        assertThat(measure("campaign").exits(0).json().path("frozen").isNull()).isTrue();
        measure("campaign", "--consumed", "odd").exits(64);
        measure("campaign", "--holdouts", "--recheck").exits(64);
        JsonNode frozen = measure("campaign", "--holdouts").exits(0).json();
        assertThat(frozen.path("frozen")).isEqualTo(frozen.at("/passes/1/evaluator"));

        project.write("measure.yaml", evaluator("pass") + list);
        assertThat(measure("campaign", "--recheck").exits(64).err()).contains("has changed since the holdouts began");
        measure("campaign", "--recheck", "--consumed", "known").exits(64);
        JsonNode report =
                measure("campaign", "--recheck", "--consumed", "odd").exits(0).json();

        assertThat(started()).containsExactly("known", "odd", "held", "odd");
        assertThat(passes(report))
                .containsExactly("0 development [known]", "0 consumed [odd]", "0 holdout [held]", "1 consumed [odd]");
        assertThat(share(report.at("/passes/1/indeterminate"))).isEqualTo("0/1");
        assertThat(share(report.at("/passes/1/noVerdict"))).isEqualTo("1/1");
        assertThat(project.study("evaluation", "campaign", "measure.yaml", "out")
                        .exits(0)
                        .out())
                .contains("odd is no holdout, since its lineage odd is consumed")
                .doesNotContain("accura");
    }

    @Test
    void aDuplicateIsDroppedAndALineageStaysInOneGroup() throws IOException {
        String list = deliveries(
                entry("late", "pass", HOLDOUT),
                entry("v1", "pass", DEVELOPMENT + ", lineage: caf\u00e9"),
                entry("v2", "pass", HOLDOUT + ", lineage: cafe\u0301"),
                entry("copy", "pass", HOLDOUT + ", lineage: fork"),
                entry("forked", "pass", HOLDOUT + ", lineage: fork"));
        project.write("copy/say.txt", "pass v2");
        project.write("measure.yaml", list);

        JsonNode report = measure("campaign", "--holdouts").exits(0).json();

        assertThat(started()).containsExactly("v1", "v2", "forked", "late");
        assertThat(report.at("/inventory/3/duplicateOf").asString()).isEqualTo("v2");
        assertThat(passes(report)).containsExactly("0 development [v1, v2, forked]", "0 holdout [late]");

        project.write("late/say.txt", "corrected");
        assertThat(measure("campaign").exits(64).err()).contains("\"late\" has been added, removed or changed");
    }

    @Test
    void aBrokenMachineStopsItBeforeEveryDeliveryIsUsedUp() throws IOException {
        String manifest = Files.readString(project.folder.resolve("manifest.yaml"));
        project.write("manifest.yaml", manifest + "runtime: {executables: [no-such-tool]}\n");
        project.write(
                "measure.yaml",
                deliveries(Stream.of("a", "b", "c", "d")
                        .map(id -> entry(id, "pass", DEVELOPMENT))
                        .toArray(String[]::new)));
        measure("campaign").exits(2);
        assertThat(started()).containsExactly("a", "b", "c");

        project.write("manifest.yaml", manifest);
        measure("campaign").exits(0);

        assertThat(passes(measure("campaign", "--recheck").exits(0).json()))
                .containsExactly("0 development [a, b, c, d]", "1 development [a, b, c]");
    }
}
