package dev.study.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.study.core.Cause;
import dev.study.core.Failure;
import dev.study.core.Role;
import dev.study.core.Stop;
import dev.study.core.internal.io.Json;
import dev.study.core.meter.Source;
import dev.study.core.meter.Usage;
import dev.study.core.result.Call;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class UsageAndOperationsTest {
    private static final Usage PAID = Studies.usage(20, 40, "0.0000001", false, Map.of());

    private static Consumption usageOf(Call... calls) {
        var study = new Studies(1, "a");
        study.calls = trial -> List.of(calls);
        return study.marked(trial -> true).usage().get(0);
    }

    @Test
    void aCallWithoutAReportIsChargedAtItsCeiling() {
        Call unknown = Studies.call(Source.LIVE, true, Usage.UNKNOWN, 5);
        Call cutOff = new Call(unknown.admission(), null);

        assertThat(usageOf(Studies.call(Source.LIVE, true, PAID, 5), unknown, cutOff))
                .extracting(
                        Consumption::calls,
                        Consumption::tokens,
                        Consumption::unknown,
                        Consumption::charged,
                        Consumption::usd)
                .containsExactly(3L, 60L, 2L, 260L, "0.2000001");
    }

    @Test
    void replayedAndReusedCallsCountButAddNoCostOrTimeToThisRun() {
        assertThat(usageOf(Studies.call(Source.REPLAY, true, PAID, 5), Studies.call(Source.REUSE, false, PAID, 5)))
                .isEqualTo(new Consumption(
                        "a",
                        Role.AGENT,
                        false,
                        2,
                        0,
                        120,
                        0,
                        120,
                        1,
                        1,
                        20,
                        40,
                        80,
                        "0",
                        "0.0000001",
                        0,
                        0,
                        List.of(),
                        0,
                        0,
                        null,
                        null));
    }

    @Test
    void oneCallWithoutAPriceLeavesTheCostUnknown() {
        Usage unpriced = Studies.usage(90, 40, null, false, Map.of());

        assertThat(usageOf(Studies.call(Source.LIVE, true, PAID, 5), Studies.call(Source.LIVE, false, unpriced, 5)))
                .extracting(Consumption::usd, Consumption::overCeiling)
                .containsExactly(null, 1L);
    }

    @Test
    void anUnmeteredArmIsNotFree() {
        var study = new Studies(3, "a");
        study.attempt = trial -> Studies.completed(trial, true, false, null);

        assertThat(study.marked(trial -> true).usage())
                .extracting(Consumption::calls, Consumption::unmetered, Consumption::usd)
                .containsExactly(tuple(0L, 3L, null));
    }

    @Test
    void latencyIsByNearestRank() {
        Call[] calls = IntStream.range(0, 200)
                .mapToObj(i -> Studies.call(Source.LIVE, true, PAID, 200 - i))
                .toArray(Call[]::new);

        assertThat(usageOf(calls).latency()).isEqualTo(new Consumption.Latency(100, 180, 190, 198, 200));
    }

    @Test
    void speedCountsOnlyTheCallsThatWereTimed() {
        Usage timed = Studies.usage(
                20, 40, null, false, Map.of("eval_duration", 2_000_000_000L, "load_duration", 3_000_000L));

        assertThat(usageOf(Studies.call(Source.LIVE, false, timed, 5), Studies.call(Source.LIVE, true, PAID, 5))
                        .speed())
                .isEqualTo(new Consumption.Speed(null, 20.0, 3.0));
    }

    @Test
    void trialsAndGoalsAreCountedApart() {
        var study = new Studies(10, "a");
        Failure refused = Failure.of(Cause.INFRASTRUCTURE, "HTTP 400");
        study.attempt = trial -> trial.scenario() < 3
                ? Studies.completed(trial)
                : trial.scenario() == 3 ? Studies.failed(trial, refused) : Studies.unexecuted(trial, refused);

        Operations operations = study.marked(trial -> true).operations();

        assertThat(Json.string(operations.trials()))
                .startsWith(
                        "{\"executed\":3,\"unexecuted\":7,\"completed\":2,\"partial\":0,\"faults\":{\"infrastructure\":8}");
        assertThat(Json.string(operations.goals()))
                .startsWith(
                        "{\"executed\":3,\"unexecuted\":8,\"completed\":2,\"partial\":0,\"faults\":{\"infrastructure\":9}");
        assertThat(operations.trials().attributions())
                .extracting(
                        Operations.Attribution::executed,
                        Operations.Attribution::count,
                        group -> group.trial().toString())
                .containsExactly(tuple(true, 1L, "r1-s3-a1"), tuple(false, 7L, "r1-s4-a1"));
    }

    @Test
    void theReportStaysSmallWhenEveryTrialFailsInItsOwnWay() {
        var study = new Studies(100_000, "a");
        study.attempt = trial -> {
            long n = trial.scenario();
            Stop stop = n % 2 == 1
                    ? Stop.of("scope", "Goal tokens", 100L, 100 + n)
                    : Stop.of("budget", "step " + n, null, null);
            return Studies.failed(trial, new Failure(Cause.CAPACITY, Role.AGENT, "stopped at " + n, stop));
        };

        Report report = study.marked(trial -> true);

        List<Operations.Attribution> groups = report.operations().trials().attributions();
        assertThat(Json.string(groups.get(0).stops()))
                .isEqualTo(
                        "[{\"id\":\"Goal tokens\",\"max\":100,\"consumed\":100099,\"leastConsumed\":101,\"count\":50000,\"trial\":\"r1-s99999-a1\",\"goal\":\"first\"}]");
        assertThat(groups.get(1).stops().size() + groups.get(1).otherStops()).isEqualTo(50_000);
        assertThat(Json.bytes(report).length).isLessThan(10_000);
    }
}
