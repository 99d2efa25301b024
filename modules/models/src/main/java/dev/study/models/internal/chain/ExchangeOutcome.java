package dev.study.models.internal.chain;

import static java.util.Objects.requireNonNull;

import dev.study.core.Cause;
import dev.study.core.Exchange;
import dev.study.core.Failure;
import dev.study.core.Role;
import dev.study.core.Stop;
import dev.study.core.meter.Amount;
import dev.study.core.meter.Usage;
import dev.study.models.chat.Reply;
import dev.study.models.internal.provider.ContextWindow;
import dev.study.models.internal.provider.PassingFault;
import dev.study.models.internal.provider.TokenPrice;
import dev.study.models.internal.wire.HttpErrorReply;
import dev.study.models.internal.wire.OutputSizeCounter;
import dev.study.models.internal.wire.PromptTruncationCheck;
import dev.study.models.internal.wire.ReplyDecoder;
import dev.study.models.internal.wire.Wires;
import dev.study.spi.internal.Text;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What one exchange means, by rules that do no I/O, so that a replay reads it as the live run did.
 *
 * @param free it costs no tokens
 * @param fault present when asking again may help
 * @param reach whom the failure concerns
 * @param uncounted the estimated tokens of an output that passed its cap and was not counted by the server, else 0
 */
record ExchangeOutcome(
        Reply reply,
        @Nullable Failure failure,
        boolean free,
        @Nullable PassingFault fault,
        Reach reach,
        long uncounted) {
    enum Reach {
        REQUEST,
        /** Something was not found: the model or its address, unless that has answered. */
        SERIES_UNLESS_ANSWERED,
        SERIES
    }

    private static final Pattern OVERLOADED =
            Pattern.compile("(?i)overload|rate.?limit|unavailable|high demand|exhausted");

    /** Any other error inside a reply may be the model's own mistake, and asking again would hide it. */
    private static final Pattern PASSING = Pattern.compile(
            "(?i)internal|server.?error|server had an error|time.?out|timed out|try again|retry|upstream|disconnect|provider returned|unexpected"
                    + "|system_resource|ended with .error");

    private static final Pattern NO_SUCH_MODEL =
            Pattern.compile("(?i)model_not_found|(invalid|unknown) model|not a valid model|supported API model names"
                    + "|model\\b(?:(?! tool ).){0,200}\\b(not found|not exist|decommissioned|identifier is invalid)");

    /** Gemini and xAI refuse a key with a 400. */
    private static final Pattern WRONG_KEY =
            Pattern.compile("(?i)(incorrect|valid) api key|api key (not valid|not found|expired)");

    private static final Pattern NO_CREDIT = Pattern.compile(
            "insufficient_quota|credit balance is too low|specified (workspace )?API usage limits|spend_limit_reached");

    /** A 403 is about the key unless it is about this one prompt. */
    private static final Pattern MODERATED =
            Pattern.compile("(?i)moderation|flagged|content (policy|filter)|guardrail");

    private ExchangeOutcome(
            Reply reply, @Nullable Failure failure, boolean free, @Nullable PassingFault fault, Reach reach) {
        this(reply, failure, free, fault, reach, 0);
    }

    static ExchangeOutcome of(PreparedRequest request, Exchange exchange, ReplyDecoder decoder) {
        Integer status = exchange.status();
        Failure broken = exchange.failure();
        if (status != null && status / 100 == 2) {
            return begun(request, broken, decoder);
        }
        Reply none = decoder.reply();
        if (status == null || status == 0 || (broken != null && broken.cause() != Cause.INFRASTRUCTURE)) {
            PassingFault fault = requireNonNull(broken).cause() != Cause.INFRASTRUCTURE
                    ? null
                    : status == null ? PassingFault.UNREACHABLE : PassingFault.LOST;
            return new ExchangeOutcome(none, broken, status == null, fault, Reach.REQUEST);
        }
        var rejection = HttpErrorReply.read(status, exchange.reply().bytes(), words -> Text.shorten(words, 500));
        String said = rejection.said();
        String message = name(request) + " answered " + rejection.message();
        if (rejection.promptTooLong()) {
            Stop stop = Stop.of("window", "Context", request.room().context(), null);
            String setting = request.role() == Role.EMBEDDING ? "" : " (room.context)";
            return new ExchangeOutcome(
                    none,
                    new Failure(Cause.CAPACITY, request.role(), message + setting, stop),
                    true,
                    null,
                    Reach.REQUEST);
        }
        boolean noCredit =
                status / 100 == 4 && NO_CREDIT.matcher(rejection.body()).find();
        PassingFault fault = noCredit ? null : fault(status, exchange);
        Reach reach =
                noCredit ? Reach.SERIES : fault != null || request.route().free() ? Reach.REQUEST : reach(status, said);
        var failure = new Failure(
                rejection.modelsMistake() ? Cause.CONTENT : Cause.INFRASTRUCTURE, request.role(), message, null);
        return new ExchangeOutcome(none, failure, fault != PassingFault.LOST, fault, reach);
    }

    private static @Nullable PassingFault fault(int status, Exchange exchange) {
        return switch (status) {
            case 429 -> PassingFault.LIMITED;
            case 402 -> RetryBackoff.asked(exchange, Instant.EPOCH).isPresent() ? PassingFault.LIMITED : null;
            case 502, 503, 529 -> PassingFault.UNAVAILABLE;
            case 504, 524 -> PassingFault.LOST; // a timeout upstream, where the work may have gone on
            default -> status == 408 || status / 100 == 5 ? PassingFault.ERROR : null;
        };
    }

    private static Reach reach(int status, String said) {
        if (WRONG_KEY.matcher(said).find()) {
            return Reach.SERIES;
        }
        if (status / 100 == 3
                || status == 404
                || status == 405
                || (status == 400 && NO_SUCH_MODEL.matcher(said).find())) {
            return Reach.SERIES_UNLESS_ANSWERED;
        }
        return status >= 401 && status <= 403 && !MODERATED.matcher(said).find() ? Reach.SERIES : Reach.REQUEST;
    }

    /** What kind of fault it is that a reply with a status of success is not whole. */
    private static @Nullable PassingFault fault(@Nullable Failure broken, String flaw, boolean anyOutput) {
        if (broken != null) {
            return broken.cause() == Cause.INFRASTRUCTURE && !broken.message().equals(ResponseReader.WITHHELD)
                    ? PassingFault.LOST
                    : null;
        }
        if (!flaw.contains("reported an error")) {
            return PassingFault.LOST;
        }
        if (OVERLOADED.matcher(flaw).find()) {
            return anyOutput ? PassingFault.LOST : PassingFault.UNAVAILABLE;
        }
        return PASSING.matcher(flaw).find() ? PassingFault.LOST : null;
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
            return new ExchangeOutcome(kept, uncapped(request, counts.output()), false, null, Reach.SERIES);
        }
        if (counts == null
                && broken == null
                && outputSize.past(request.outputBound() / request.shape().answers())) {
            return new ExchangeOutcome(
                    kept, uncapped(request, outputSize.tokens()), false, null, Reach.SERIES, outputSize.tokens());
        }
        if (failure == null) {
            return new ExchangeOutcome(kept, policy(request, reply), false, null, Reach.REQUEST);
        }
        PassingFault fault = fault(broken, flaw.orElse(""), outputSize.bytes() > 0);
        return new ExchangeOutcome(kept, failure, fault != null && fault.refusal(), fault, Reach.REQUEST);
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
        if (counts == null
                && request.provider().requireUsage()
                && !request.route().free()) {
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

    /** Whether the reply is not whole, as against one that the study does not accept. */
    boolean brokeOff() {
        return fault != null || (failure != null && failure.message().contains("reported an error"));
    }

    private static String name(PreparedRequest request) {
        return request.provider().name() + "/" + request.model();
    }

    /** {@code promptBound} is charged beside an output that is {@link #uncounted}. */
    Usage usage(PreparedRequest request, long bytes, long excess, long promptBound) {
        Reply.Counts counts = free || request.route().free() ? new Reply.Counts(0, 0, 0, 0) : reply.counts();
        Optional<TokenPrice.Charge> charge = counts == null ? Optional.empty() : request.charge(counts, reply.end());
        var call = new Usage.ModelCall(
                name(request),
                counts == null ? null : counts.input(),
                counts == null ? null : counts.output(),
                counts == null ? null : counts.cachedInput(),
                counts == null ? 0 : counts.cacheWrite(),
                reply.capped(),
                reply.capped() ? request.capSetting() : null,
                reply.timing(),
                excess > 0 ? excess : null,
                free ? null : charge.map(TokenPrice.Charge::prices).orElse(null));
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
                        charge.map(TokenPrice.Charge::usd).orElse(null),
                        call);
    }
}
