package dev.study.models.internal.chain;

import static java.util.Objects.requireNonNull;

import dev.study.core.Cause;
import dev.study.core.Exchange;
import dev.study.core.Failure;
import dev.study.core.Stop;
import dev.study.core.meter.Amount;
import dev.study.core.meter.Usage;
import dev.study.models.chat.Reply;
import dev.study.models.internal.provider.ContextWindow;
import dev.study.models.internal.wire.HttpErrorReply;
import dev.study.models.internal.wire.OutputSizeCounter;
import dev.study.models.internal.wire.PromptTruncationCheck;
import dev.study.models.internal.wire.ReplyDecoder;
import dev.study.models.internal.wire.Wires;
import dev.study.spi.internal.Text;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What one exchange means, by rules that do no I/O, so that a replay reads it as the live run did.
 *
 * @param free it costs a call and no tokens
 * @param resendable no reply began, and asking again may help
 * @param endsSeries every later trial would meet the same failure
 * @param uncounted the estimated tokens of an output that passed its cap and was not counted by the server, else 0
 */
record ExchangeOutcome(
        Reply reply, @Nullable Failure failure, boolean free, boolean resendable, boolean endsSeries, long uncounted) {
    private static final Pattern NO_SUCH_MODEL = Pattern.compile(
            "(?i)model_not_found|(invalid|unknown) model|not a valid model|model\\b(?:(?! tool ).){0,200}\\b(not found|does not exist)|api key not valid");

    private static final Pattern NO_CREDIT = Pattern.compile("insufficient_quota|credit balance is too low");

    /** A 403 is about the key unless it is about this one prompt. */
    private static final Pattern MODERATED =
            Pattern.compile("(?i)moderation|flagged|content (policy|filter)|guardrail");

    private ExchangeOutcome(
            Reply reply, @Nullable Failure failure, boolean free, boolean resendable, boolean endsSeries) {
        this(reply, failure, free, resendable, endsSeries, 0);
    }

    static ExchangeOutcome of(PreparedRequest request, Exchange exchange, ReplyDecoder decoder) {
        Integer status = exchange.status();
        Failure broken = exchange.failure();
        if (status != null && status / 100 == 2) {
            return begun(request, broken, decoder);
        }
        Reply none = decoder.reply();
        if (status == null || status == 0 || (broken != null && broken.cause() != Cause.INFRASTRUCTURE)) {
            boolean unreachable = status == null && requireNonNull(broken).cause() == Cause.INFRASTRUCTURE;
            return new ExchangeOutcome(none, broken, status == null, unreachable, false);
        }
        var rejection = HttpErrorReply.read(status, exchange.reply().bytes(), words -> Text.shorten(words, 500));
        String said = rejection.said();
        String message = name(request) + " answered " + rejection.message();
        if (rejection.promptTooLong()) {
            Stop stop = Stop.of("window", "Context", request.room().context(), null);
            return new ExchangeOutcome(
                    none,
                    new Failure(Cause.CAPACITY, request.role(), message + " (room.context)", stop),
                    true,
                    false,
                    false);
        }
        boolean rejected =
                (status >= 401 && status <= 404 && !MODERATED.matcher(said).find())
                        || (status == 400 && NO_SUCH_MODEL.matcher(said).find())
                        || (status / 100 == 4
                                && NO_CREDIT.matcher(rejection.body()).find());
        return new ExchangeOutcome(
                none,
                new Failure(Cause.INFRASTRUCTURE, request.role(), message, null),
                status / 100 == 4 || status == 503 || status == 529,
                !rejected && (status == 408 || status == 429 || status / 100 == 5),
                rejected);
    }

    private static ExchangeOutcome begun(PreparedRequest request, @Nullable Failure broken, ReplyDecoder decoder) {
        Optional<String> flaw = decoder.finish();
        Reply reply = decoder.reply();
        Failure failure = broken != null
                ? broken
                : flaw.map(why -> new Failure(Cause.INFRASTRUCTURE, request.role(), name(request) + ": " + why, null))
                        .orElse(null);
        // Counts that came before a break may not be the last word, so the ceiling is charged.
        Reply kept = failure == null
                ? reply
                : new Reply(
                        reply.text(),
                        reply.thinking(),
                        List.of(),
                        null,
                        false,
                        false,
                        Map.of(),
                        List.of(),
                        reply.end());
        Reply.Counts counts = kept.counts();
        OutputSizeCounter outputSize = decoder.volume();
        if (counts != null && OutputSizeCounter.pastAsCounted(request.body(), counts.output(), request.outputBound())) {
            return new ExchangeOutcome(kept, uncapped(request, counts.output()), false, false, true);
        }
        if (counts == null && broken == null && outputSize.past(request.shape().cap())) {
            return new ExchangeOutcome(
                    kept, uncapped(request, outputSize.tokens()), false, false, true, outputSize.tokens());
        }
        return new ExchangeOutcome(kept, failure != null ? failure : policy(request, reply), false, false, false);
    }

    private static Failure uncapped(PreparedRequest request, long tokens) {
        String message = ("%s ignored the cap of %d tokens and sent about %d, so no limit can be held."
                        + " Use a server that honours the cap. For chat completions, set the provider's capField"
                        + " to the field that it reads: max_tokens or max_completion_tokens")
                .formatted(name(request), request.shape().cap(), tokens);
        return new Failure(Cause.INFRASTRUCTURE, request.role(), message, null);
    }

    /** Why the study does not accept a whole reply, if it does not. */
    private static @Nullable Failure policy(PreparedRequest request, Reply reply) {
        Reply.Counts counts = reply.counts();
        ContextWindow room = request.room();
        if (counts == null && request.provider().requireUsage()) {
            return new Failure(
                    Cause.INFRASTRUCTURE,
                    request.role(),
                    name(request) + " reported no usage, and requireUsage is set",
                    null);
        }
        long space = room.forInput().orElse(Long.MAX_VALUE);
        if (counts != null && request.route().wire() == Wires.OLLAMA && counts.input() > space) {
            String message = "the prompt took %d tokens, and the room has space for %d (room.context)"
                    .formatted(counts.input(), space);
            return new Failure(
                    Cause.CAPACITY, request.role(), message, Stop.of("window", "Prompt tokens", space, counts.input()));
        }
        Optional<String> cut = PromptTruncationCheck.cut(request.body(), counts);
        if (counts != null && cut.isPresent()) {
            Stop stop = Stop.of("window", "Prompt tokens", counts.input(), null);
            return new Failure(Cause.CAPACITY, request.role(), name(request) + ": " + cut.get(), stop);
        }
        if (reply.capped() && !room.gradeCapped()) {
            long cap = request.shape().cap();
            String message = "the reply was cut at its cap of %d tokens (%s)"
                    .formatted(cap, cap == room.output() ? request.capSetting() : "set by the request");
            return new Failure(
                    Cause.CAPACITY,
                    request.role(),
                    message,
                    Stop.of("model", "Output tokens", cap, counts == null ? null : counts.output()));
        }
        return null;
    }

    private static String name(PreparedRequest request) {
        return request.provider().name() + "/" + request.model();
    }

    /** {@code promptBound} is charged beside an output that is {@link #uncounted}. */
    Usage usage(PreparedRequest request, long bytes, long excess, long promptBound) {
        Reply.Counts counts = free ? new Reply.Counts(0, 0, 0, 0) : reply.counts();
        var call = new Usage.ModelCall(
                name(request),
                counts == null ? null : counts.input(),
                counts == null ? null : counts.output(),
                counts == null ? 0 : counts.cachedInput(),
                counts == null ? 0 : counts.cacheWrite(),
                reply.capped(),
                reply.capped() ? request.capSetting() : null,
                reply.timing(),
                excess > 0 ? excess : null);
        if (uncounted > 0) {
            return new Usage(
                    Amount.sum(promptBound, uncounted),
                    bytes,
                    request.price()
                            .map(price -> price.ceiling(promptBound, uncounted))
                            .orElse(null),
                    call);
        }
        return counts == null
                ? new Usage(null, bytes, null, call)
                : new Usage(
                        counts.total(),
                        bytes,
                        request.price().map(price -> price.of(counts)).orElse(null),
                        call);
    }
}
