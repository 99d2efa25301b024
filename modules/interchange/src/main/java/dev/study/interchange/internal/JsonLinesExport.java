package dev.study.interchange.internal;

import static java.util.Objects.requireNonNullElse;

import dev.study.core.Failure;
import dev.study.core.Goal;
import dev.study.core.Observation;
import dev.study.core.Product;
import dev.study.core.Spend;
import dev.study.core.TrialId;
import dev.study.core.internal.driver.SimulatedUser;
import dev.study.core.internal.io.Json;
import dev.study.core.meter.Amount;
import dev.study.core.result.Call;
import dev.study.core.result.TrialRecord;
import dev.study.grading.Judgment;
import dev.study.spi.internal.Text;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.NullNode;

/** Makes the lines of {@code trials.jsonl}, in which no value is shortened or escaped for a spreadsheet. */
final class JsonLinesExport {
    static final String FILE = "trials.jsonl";

    private record Line(
            TrialId trial,
            String arm,
            String scenario,
            int repetition,
            JsonNode row,
            JsonNode input,
            JsonNode output,
            List<Judgment> judgments,
            Spend usage,
            long duration,
            @Nullable Failure failure) {}

    private JsonLinesExport() {}

    static String line(TrialRecord trial, List<Judgment> judgments) {
        var line = new Line(
                trial.id(),
                trial.arm(),
                trial.scenario().id(),
                trial.id().repetition(),
                trial.scenario().row(),
                oneOrAll(
                        trial,
                        trial.scenario().goals().stream().map(Goal::input).toList()),
                oneOrAll(
                        trial,
                        trial.attempt().observations().stream()
                                .map(JsonLinesExport::output)
                                .toList()),
                judgments,
                usage(trial),
                trial.attempt().duration(),
                trial.attempt().failure());
        return Text.wellFormed(Json.string(line)) + "\n";
    }

    private static JsonNode output(Observation goal) {
        Product product = goal.product();
        return product == null ? NullNode.getInstance() : product.value();
    }

    /** A conversation of one turn is a list too, so that a column has one type. */
    private static JsonNode oneOrAll(TrialRecord trial, List<JsonNode> ofGoals) {
        return ofGoals.size() == 1 && !SimulatedUser.talksIn(trial.scenario())
                ? ofGoals.get(0)
                : Json.array().addAll(ofGoals);
    }

    private static Spend usage(TrialRecord trial) {
        List<Call> calls = trial.armsCalls();
        boolean priced = !trial.attempt().unmetered()
                && calls.stream().allMatch(call -> call.admission().priced());
        return new Spend(
                calls.size(),
                sum(calls, call -> requireNonNullElse(call.usage().tokens(), 0L)),
                sum(calls, call -> call.usage().tokens() == null ? 1 : 0),
                sum(calls, call -> call.charged().tokens()),
                sum(calls, call -> call.charged().bytes()),
                priced
                        ? calls.stream().map(call -> call.charged().usd()).reduce(BigDecimal.ZERO, BigDecimal::add)
                        : null);
    }

    private static long sum(List<Call> calls, ToLongFunction<Call> quantity) {
        return calls.stream().mapToLong(quantity).reduce(0, Amount::sum);
    }
}
