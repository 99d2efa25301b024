package dev.study.report;

import dev.study.core.Cause;
import dev.study.core.Failure;
import dev.study.core.Role;
import dev.study.core.Stop;
import dev.study.core.TrialId;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/** Counts trials, or goals, by how they ended. It stays small however many of them fail. */
final class FaultTally {
    /** An agent names its own limits, so there may be as many as there are trials. */
    private static final int MAX_STOPS = 20;

    private final List<String> arms;
    private final Map<Key, Group> groups = new LinkedHashMap<>();
    private long executed;
    private long unexecuted;
    private long completed;
    private long partial;

    private record Key(Cause cause, Role role, @Nullable String layer, boolean executed) {}

    private record Limit(String id, @Nullable BigDecimal max) {}

    FaultTally(List<String> arms) {
        this.arms = arms;
    }

    void add(TrialId trial, TrialSummary.Ending ending) {
        boolean ran = ending.executed();
        Failure failure = ending.failure();
        partial += ending.partial() ? 1 : 0;
        if (ran) {
            executed++;
        } else {
            unexecuted++;
        }
        if (failure == null) {
            completed++;
            return;
        }
        Stop stop = failure.stop();
        Group group = groups.computeIfAbsent(
                new Key(failure.cause(), failure.role(), stop == null ? null : stop.layer(), ran),
                key -> new Group(trial, MessageExcerpt.of(failure.message()), new ArmCounts(arms)));
        group.counts.add(trial);
        if (stop != null) {
            group.add(stop, trial, ending.goal());
        }
    }

    Operations.Counts counts() {
        Map<Cause, Long> faults = new EnumMap<>(Cause.class);
        List<Operations.Attribution> attributions = new ArrayList<>();
        groups.forEach((key, group) -> {
            faults.merge(key.cause(), group.counts.total(), Long::sum);
            attributions.add(new Operations.Attribution(
                    key.cause(),
                    key.role(),
                    key.layer(),
                    key.executed(),
                    group.counts.total(),
                    group.counts.byName(),
                    List.copyOf(group.stops.values()),
                    group.otherStops,
                    group.trial,
                    group.message));
        });
        return new Operations.Counts(
                executed,
                unexecuted,
                completed,
                partial,
                Collections.unmodifiableMap(faults),
                List.copyOf(attributions));
    }

    private static final class Group {
        final TrialId trial;
        final String message;
        final ArmCounts counts;
        final Map<Limit, Operations.Reading> stops = new LinkedHashMap<>();
        long otherStops;

        Group(TrialId trial, String message, ArmCounts counts) {
            this.trial = trial;
            this.message = message;
            this.counts = counts;
        }

        void add(Stop stop, TrialId of, @Nullable String goal) {
            var limit = new Limit(stop.id(), stop.max());
            if (stops.size() == MAX_STOPS && !stops.containsKey(limit)) {
                otherStops++;
                return;
            }
            stops.merge(
                    limit,
                    new Operations.Reading(stop.id(), stop.max(), stop.consumed(), stop.consumed(), 1, of, goal),
                    (seen, next) -> {
                        BigDecimal most = either(seen.consumed(), next.consumed(), BigDecimal::max);
                        boolean higher =
                                most != null && (seen.consumed() == null || most.compareTo(seen.consumed()) > 0);
                        Operations.Reading highest = higher ? next : seen;
                        return new Operations.Reading(
                                seen.id(),
                                seen.max(),
                                most,
                                either(seen.leastConsumed(), next.consumed(), BigDecimal::min),
                                seen.count() + 1,
                                highest.trial(),
                                highest.goal());
                    });
        }

        private static @Nullable BigDecimal either(
                @Nullable BigDecimal a, @Nullable BigDecimal b, BinaryOperator<BigDecimal> choice) {
            if (a == null || b == null) {
                return a == null ? b : a;
            }
            return choice.apply(a, b);
        }
    }
}
