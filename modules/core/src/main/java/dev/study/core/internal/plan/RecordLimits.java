package dev.study.core.internal.plan;

import static java.util.Objects.requireNonNull;

import dev.study.core.Cause;
import dev.study.core.Failure;
import dev.study.core.Role;
import dev.study.core.Stop;
import dev.study.spi.Node;
import java.util.Map;
import java.util.Optional;

/**
 * What {@code record} allows one trial. An omitted limit is {@link Long#MAX_VALUE}.
 *
 * @param duration the milliseconds of the trial's clock within which its exchanges end
 */
public record RecordLimits(long bytes, long calls, long duration) {
    private static final String STOP = "Recorded ";

    static RecordLimits read(Node record) {
        Node limits = record.json().isObject() ? record.only("bytes", "calls", "duration") : record.mappingOf(Map.of());
        long any = Long.MAX_VALUE;
        return new RecordLimits(
                limits.get("bytes").count(1, any, any),
                limits.get("calls").count(1, any, any),
                limits.get("duration").duration(any));
    }

    /** The failure of a trial whose {@code quantity} would come to {@code used}, if that is too much. */
    public Optional<Failure> refusal(String quantity, long used, Role role) {
        long max = limit(quantity);
        if (used <= max) {
            return Optional.empty();
        }
        String message =
                "%s%s: %d would pass the limit of %d (record.%s)".formatted(STOP, quantity, used, max, quantity);
        Cause cause = quantity.equals("duration") ? Cause.DEADLINE : Cause.CAPACITY;
        return Optional.of(new Failure(cause, role, message, Stop.of("custody", STOP + quantity, max, used)));
    }

    /** Whether a stop came from a limit on recording that is now higher. */
    public boolean lifts(Stop stop) {
        return stop.layer().equals("custody")
                && stop.id().startsWith(STOP)
                && limit(stop.id().substring(STOP.length()))
                        > requireNonNull(stop.max()).longValue();
    }

    private long limit(String quantity) {
        return switch (quantity) {
            case "bytes" -> bytes;
            case "calls" -> calls;
            default -> duration;
        };
    }
}
