package dev.study.core.internal.series;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.study.core.Cause;
import dev.study.core.Failure;
import dev.study.core.Role;
import dev.study.core.Stop;
import dev.study.core.internal.io.Json;
import dev.study.core.meter.Bounds;
import java.util.Locale;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** Counts one kind of bytes that a trial stores, products or evidence, against the byte limit of each scope. */
final class TrialByteLimiter {
    /** A product or a row is held in memory whole, so it has a limit even when the study declares a larger one. */
    private static final long LARGEST_ITEM = 512L << 20;

    private final String kind;
    private final String layer;
    private final Bounds bounds;
    private final ByteQuota series;
    private long trial;
    private long goal;

    /** {@code series} is the count that all trials share. */
    TrialByteLimiter(String kind, String layer, Bounds bounds, ByteQuota series) {
        this.kind = kind;
        this.layer = layer;
        this.bounds = bounds;
        this.series = series;
    }

    synchronized void nextGoal() {
        goal = 0;
    }

    /** The largest item that would fit. */
    synchronized long room() {
        long inTrial = Math.min(bounds.goal().bytes() - goal, bounds.trial().bytes() - trial);
        return Math.max(
                0, Math.min(Math.min(itemLimit(), inTrial), bounds.series().bytes() - series.used()));
    }

    /** Counts an item, or gives the failure of one that does not fit. A file is never held whole, so it may be larger. */
    synchronized Optional<Failure> take(long bytes, boolean file) {
        Optional<Failure> refusal = refusalInTrial(bytes, file);
        if (refusal.isPresent()) {
            return refusal;
        }
        if (!series.take(bytes)) {
            return Optional.of(refusal(bytes, true));
        }
        goal += bytes;
        trial += bytes;
        return Optional.empty();
    }

    /** The failure of an item that is larger than {@link #room()}. */
    synchronized Failure refusal(long bytes) {
        return refusal(bytes, false);
    }

    private Failure refusal(long bytes, boolean file) {
        return refusalInTrial(bytes, file)
                .orElseGet(() -> failure("Series", bounds.series().bytes(), series.used() + bytes));
    }

    private Optional<Failure> refusalInTrial(long bytes, boolean file) {
        if (!file && bytes > itemLimit()) {
            return Optional.of(failure("Request", itemLimit(), bytes));
        }
        if (bytes > bounds.goal().bytes() - goal) {
            return Optional.of(failure("Goal", bounds.goal().bytes(), goal + bytes));
        }
        return bytes > bounds.trial().bytes() - trial
                ? Optional.of(failure("Trial", bounds.trial().bytes(), trial + bytes))
                : Optional.empty();
    }

    private long itemLimit() {
        return Math.min(bounds.request().bytes(), LARGEST_ITEM);
    }

    private Failure failure(String scope, long max, long consumed) {
        String id = scope + " " + kind + " bytes";
        String message = "%s: %d would pass the limit of %d (bounds.%s.bytes)"
                .formatted(id, consumed, max, scope.toLowerCase(Locale.ROOT));
        return new Failure(Cause.CAPACITY, Role.AGENT, message, Stop.of(layer, id, max, consumed));
    }

    static long size(JsonNode value) {
        return value.isString() ? value.stringValue().getBytes(UTF_8).length : Json.bytes(value).length;
    }
}
