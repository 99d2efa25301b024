package dev.study.models.ollama;

import dev.study.core.Stop;
import dev.study.models.ollama.OllamaException.Code;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** What the calls that check pins and unload models may use in all. It counts as they are made. */
public final class MetadataBudget {
    private final long maxCalls;
    private final long maxBytes;
    private final long maxMillis;
    private final Duration timeout;
    private long calls;
    private long bytes;
    private long millis;

    /** Bytes are those of requests and replies, and the time is that spent waiting for them. */
    public MetadataBudget(long calls, long bytes, Duration duration) {
        this(calls, bytes, TimeUnit.MILLISECONDS.convert(duration), Duration.ofSeconds(10));
    }

    private MetadataBudget(long calls, long bytes, long millis, Duration timeout) {
        maxCalls = calls;
        maxBytes = bytes;
        maxMillis = millis;
        this.timeout = timeout;
    }

    /** A new budget with the same limits, in which one call may take this long. Default 10 seconds. */
    public MetadataBudget withTimeout(Duration time) {
        if (time.isNegative() || time.isZero()) {
            throw new OllamaException(Code.INVALID, "the timeout must be above zero");
        }
        return new MetadataBudget(maxCalls, maxBytes, maxMillis, time);
    }

    Duration timeout() {
        return timeout;
    }

    /** Leaves only the bounds that each reply has. */
    public static MetadataBudget unlimited() {
        return new MetadataBudget(Long.MAX_VALUE, Long.MAX_VALUE, Duration.ofMillis(Long.MAX_VALUE));
    }

    /** Counts a call that is about to be made, or refuses it. */
    synchronized void admit(long requestBytes) {
        requireWithin("calls", maxCalls, calls + 1);
        requireWithin("bytes", maxBytes, bytes + requestBytes);
        calls++;
        bytes += requestBytes;
    }

    synchronized long bytesLeft() {
        return maxBytes - bytes;
    }

    synchronized long millisLeft() {
        return maxMillis - millis;
    }

    synchronized void settle(long replyBytes, long tookMillis) {
        bytes += replyBytes;
        millis += tookMillis;
        requireWithin("bytes", maxBytes, bytes);
        requireWithin("duration", maxMillis, millis);
    }

    private static void requireWithin(String what, long max, long consumed) {
        if (consumed > max) {
            String id = "Series metadata " + what;
            throw new OllamaException(
                    Code.METADATA,
                    "%s: %d would pass the limit of %d (metadata.%s)".formatted(id, consumed, max, what),
                    Stop.of("scope", id, max, consumed));
        }
    }
}
