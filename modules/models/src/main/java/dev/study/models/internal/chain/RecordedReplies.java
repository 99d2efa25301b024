package dev.study.models.internal.chain;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.study.core.Cause;
import dev.study.core.Exchange;
import dev.study.core.Failure;
import dev.study.core.FailureException;
import dev.study.core.internal.driver.ModelCallContext;
import dev.study.core.internal.driver.StoredExchanges;
import dev.study.core.internal.io.Sha256;
import dev.study.core.meter.Ask;
import dev.study.core.meter.Source;
import dev.study.spi.internal.Text;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The stored exchanges that answer one trial's requests in a replay, a resume or a reuse. Requests made in parallel
 * may ask in any order.
 */
final class RecordedReplies {
    private static final int SHOWN_BYTES = 60;
    private static final String SEND_CHANGED = ". --offline false, without --prefix, sends the requests that changed";

    /** A stored exchange, and whether it comes from an earlier start or from another result. */
    record StoredReply(Exchange exchange, Source source) {}

    /** Only a digest, since the requests of a long conversation are together far larger than it is. */
    private record Key(String route, String request) {
        static Key of(String route, byte[] request) {
            return new Key(route, Sha256.of(comparable(request)));
        }
    }

    private final Map<Key, Deque<Exchange>> resumed;
    private final Map<Key, Deque<Exchange>> replayed;
    private final Map<Key, Deque<Exchange>> spare;
    private final Source spareSource;
    private final boolean live;
    private boolean missed;

    RecordedReplies(StoredExchanges recording) {
        resumed = index(recording.resumed());
        replayed = index(recording.replayed());
        spare = index(recording.spare());
        spareSource = recording.spareSource();
        live = recording.live();
    }

    /** Which of its two names the cap has follows from the provider's address, which a replay may not know. */
    private static byte[] comparable(byte[] request) {
        return new String(request, ISO_8859_1)
                .replace("\"max_completion_tokens\":", "\"max_tokens\":")
                .getBytes(ISO_8859_1);
    }

    private static Map<Key, Deque<Exchange>> index(List<Exchange> exchanges) {
        Map<Key, Deque<Exchange>> index = new LinkedHashMap<>();
        for (Exchange exchange : exchanges) {
            index.computeIfAbsent(Key.of(exchange.route(), exchange.request().bytes()), key -> new ArrayDeque<>(1))
                    .add(exchange);
        }
        return index;
    }

    synchronized boolean isEmpty() {
        return resumed.isEmpty() && replayed.isEmpty() && spare.isEmpty();
    }

    synchronized Optional<StoredReply> take(String route, byte[] request) {
        var key = Key.of(route, request);
        Exchange again = take(resumed, key);
        Exchange recorded = take(replayed, key);
        Exchange offered = take(spare, key);
        missed |= again == null;
        if (again != null) {
            return Optional.of(new StoredReply(again, Source.RESUME));
        }
        return recorded != null
                ? Optional.of(new StoredReply(recorded, Source.REPLAY))
                : Optional.ofNullable(offered).map(exchange -> new StoredReply(exchange, spareSource));
    }

    private static @Nullable Exchange take(Map<Key, Deque<Exchange>> index, Key key) {
        Deque<Exchange> matches = index.get(key);
        if (matches == null) {
            return null;
        }
        if (matches.size() == 1) {
            index.remove(key);
        }
        return matches.remove();
    }

    /** Whether a request that has no stored answer may be sent. */
    synchronized boolean allowsLive() {
        return live && replayed.isEmpty();
    }

    /**
     * Fails the trial for a request that has no stored answer and may not be sent. A request that a limit refused was
     * never recorded, so the limits are checked first, as they were in the live run.
     */
    FailureException unanswered(ModelCallContext trial, Ask ask, String route, byte[] request) {
        return trial.fail(trial.refusal(ask)
                .orElseGet(() ->
                        new Failure(Cause.INFRASTRUCTURE, ask.role(), mismatch(route, comparable(request)), null)));
    }

    /** Why a request has no answer, with the first bytes in which it differs from the recorded one most like it. */
    private synchronized String mismatch(String route, byte[] request) {
        Optional<Exchange> closest = replayed.values().stream()
                .map(Deque::element)
                .max(Comparator.comparingInt(exchange -> sharedBytes(exchange, request)));
        if (closest.isEmpty()) {
            return "replay: the recording has no further request for this trial" + SEND_CHANGED;
        }
        byte[] recorded = comparable(closest.get().request().bytes());
        int at = Arrays.mismatch(recorded, request);
        if (at < 0) {
            return "replay: the request went to " + route + ", and was recorded at "
                    + closest.get().route();
        }
        return "replay: the request differs from the recording at byte %d: recorded %s, now %s%s"
                .formatted(at, around(recorded, at), around(request, at), SEND_CHANGED);
    }

    private static int sharedBytes(Exchange recorded, byte[] request) {
        int at = Arrays.mismatch(comparable(recorded.request().bytes()), request);
        return at < 0 ? request.length : at;
    }

    private static String around(byte[] bytes, int at) {
        int from = Math.max(0, at - SHOWN_BYTES / 3);
        return "`" + new String(bytes, from, Math.min(SHOWN_BYTES, bytes.length - from), UTF_8) + "`";
    }

    /** Why a stored reply is not whole. The user's interruption of that run is not one of this run. */
    static @Nullable Failure failure(Exchange stored) {
        Failure failure = stored.failure();
        return failure == null || failure.cause() != Cause.INTERRUPTED
                ? failure
                : new Failure(
                        Cause.INFRASTRUCTURE, failure.role(), "replay: the recorded request was interrupted", null);
    }

    /** Fails the last goal, so that it is not graded, if the replay is not used up. */
    synchronized void lastGoalDone(ModelCallContext trial) {
        if (!replayed.isEmpty() && trial.failure().isEmpty()) {
            int left = replayed.values().stream().mapToInt(Deque::size).sum();
            throw trial.fail(Failure.of(
                    Cause.INFRASTRUCTURE, "replay: " + Text.count(left, "recorded request") + " went unasked"));
        }
    }

    /** Notes a resumed trial that left stored replies unused, unless it was stopped before it could ask for them. */
    synchronized void close(ModelCallContext trial) {
        boolean cutShort = trial.failure().filter(failure -> !failure.armsOwn()).isPresent();
        if (!resumed.isEmpty() && (missed || !cutShort)) {
            trial.diverged();
        }
    }
}
