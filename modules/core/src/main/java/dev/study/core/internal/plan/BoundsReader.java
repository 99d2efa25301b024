package dev.study.core.internal.plan;

import dev.study.core.internal.io.Json;
import dev.study.core.meter.Amount;
import dev.study.core.meter.Bounds;
import dev.study.core.meter.Limits;
import dev.study.spi.Node;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Reads {@code bounds}, and fills in what it omits. An omitted limit is never reached before a declared one around it
 * is, so a refusal names the limit that the user set.
 */
final class BoundsReader {
    private static final List<String> SCOPES = List.of("request", "goal", "trial", "series");
    private static final List<String> QUANTITIES = List.of("duration", "calls", "tokens", "bytes");
    private static final long[] REQUEST = {600_000, 1, 32_000_000, 32L << 20};
    private static final long[] GOAL = {1_800_000, 1_000, 32_000_000_000L, 4L << 30};
    private static final long OMITTED = -1;

    /** By scope, then by quantity. */
    private final long[][] declared = new long[SCOPES.size()][QUANTITIES.size()];

    private final long[] usualGoal = GOAL.clone();
    private final Map<String, BigDecimal> money = new HashMap<>();

    BoundsReader(Node bounds) {
        bounds.only(SCOPES);
        for (int scope = 0; scope < SCOPES.size(); scope++) {
            String name = SCOPES.get(scope);
            Node limits = bounds.get(name).only("duration", "calls", "tokens", "bytes", "usd");
            declared[scope][0] = limits.get("duration").duration(OMITTED);
            for (int quantity = 1; quantity < QUANTITIES.size(); quantity++) {
                declared[scope][quantity] = limits.get(QUANTITIES.get(quantity)).count(0, Long.MAX_VALUE, OMITTED);
            }
            limits.get("usd").decimal().ifPresent(usd -> money.put(name, usd));
        }
        for (int inner = 0; inner < SCOPES.size(); inner++) {
            for (int outer = inner + 1; outer < SCOPES.size(); outer++) {
                requireNested(bounds, inner, outer);
            }
        }
    }

    private void requireNested(Node bounds, int inner, int outer) {
        List<String> above = new ArrayList<>();
        for (int quantity = 0; quantity < QUANTITIES.size(); quantity++) {
            if (declared[outer][quantity] != OMITTED && declared[inner][quantity] > declared[outer][quantity]) {
                above.add(QUANTITIES.get(quantity));
            }
        }
        BigDecimal innerUsd = money.get(SCOPES.get(inner));
        BigDecimal outerUsd = money.get(SCOPES.get(outer));
        if (innerUsd != null && outerUsd != null && innerUsd.compareTo(outerUsd) > 0) {
            above.add("usd");
        }
        for (String quantity : above) {
            Node limit = bounds.get(SCOPES.get(inner)).get(quantity);
            limit.problem(
                    "bounds do not nest: %s.%s (%s) is above %s.%s (%s)"
                            .formatted(
                                    SCOPES.get(inner),
                                    quantity,
                                    limit.text(""),
                                    SCOPES.get(outer),
                                    quantity,
                                    bounds.get(SCOPES.get(outer)).get(quantity).text("")),
                    "lower the first or raise the second; equal limits nest");
        }
    }

    /** Keeps the default for a goal's duration from cutting short a task that has its own. */
    void allowGoalsOf(long millis) {
        usualGoal[0] = Math.max(usualGoal[0], millis);
    }

    Bounds resolve(int mostGoals, int trials) {
        return resolve(mostGoals, 0, trials);
    }

    /** An omitted series limit gives each of a simulated user's turns a goal's default share. */
    Bounds resolve(int mostGoals, int usersTurns, int trials) {
        long[][] limits = new long[SCOPES.size()][QUANTITIES.size()];
        for (int quantity = 0; quantity < QUANTITIES.size(); quantity++) {
            long request = or(declared[0][quantity], REQUEST[quantity]);
            long goalDefault = Math.max(usualGoal[quantity], request);
            long goal = or(declared[1][quantity], goalDefault);
            // Opening and closing a trial take time and store evidence too, so they get a goal's default share.
            long trial =
                    or(declared[2][quantity], Amount.sum(times(goal, mostGoals), quantity % 3 == 0 ? goalDefault : 0));
            limits[0][quantity] = request;
            limits[1][quantity] = declared[2][quantity] == OMITTED ? goal : or(declared[1][quantity], Long.MAX_VALUE);
            limits[2][quantity] = trial;
            limits[3][quantity] =
                    or(declared[3][quantity], times(Amount.sum(trial, GOAL[quantity] * usersTurns), trials));
        }
        return new Bounds(limits(limits, 0), limits(limits, 1), limits(limits, 2), limits(limits, 3));
    }

    /** The limits that were declared below the series, however they were spelled. */
    static JsonNode perTrial(Node bounds, Bounds resolved) {
        ObjectNode chosen = Json.object();
        List<Limits> scopes = List.of(resolved.request(), resolved.goal(), resolved.trial());
        for (int scope = 0; scope < scopes.size(); scope++) {
            Limits limits = scopes.get(scope);
            Node given = bounds.get(SCOPES.get(scope));
            long[] values = {limits.duration(), limits.calls(), limits.tokens(), limits.bytes()};
            for (int quantity = 0; quantity < QUANTITIES.size(); quantity++) {
                if (given.has(QUANTITIES.get(quantity))) {
                    chosen.put(SCOPES.get(scope) + "." + QUANTITIES.get(quantity), values[quantity]);
                }
            }
            if (limits.usd() != null) {
                chosen.put(
                        SCOPES.get(scope) + ".usd",
                        limits.usd().stripTrailingZeros().toPlainString());
            }
        }
        return chosen;
    }

    private Limits limits(long[][] limits, int scope) {
        long[] of = limits[scope];
        return new Limits(of[0], of[1], of[2], of[3], money.get(SCOPES.get(scope)));
    }

    private static long or(long limit, long fallback) {
        return limit == OMITTED ? fallback : limit;
    }

    private static long times(long limit, int count) {
        return limit > Long.MAX_VALUE / count ? Long.MAX_VALUE : limit * count;
    }
}
