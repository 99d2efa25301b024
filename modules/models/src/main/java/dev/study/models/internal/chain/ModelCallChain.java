package dev.study.models.internal.chain;

import static java.util.Objects.requireNonNull;

import dev.study.core.Cause;
import dev.study.core.Exchange;
import dev.study.core.Failure;
import dev.study.core.FailureException;
import dev.study.core.internal.driver.ModelCallContext;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.SecretRedactor;
import dev.study.core.meter.Amount;
import dev.study.core.meter.Limits;
import dev.study.core.meter.Source;
import dev.study.core.meter.Ticket;
import dev.study.core.meter.Usage;
import dev.study.models.chat.Reply;
import dev.study.models.internal.provider.ModelProvider;
import dev.study.models.internal.provider.ProviderHealth;
import java.time.Instant;
import java.util.Collection;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.StringNode;

/**
 * Makes all of a trial's model calls. It resends failed requests, has the meter admit each one, records it and sends
 * it. Any thread may call it.
 *
 * <p>A failure is recorded in the trial before it is thrown, so it stands even when an agent catches it.
 */
public final class ModelCallChain implements AutoCloseable {
    private final ModelCallContext trial;
    private final SecretRedactor secrets;
    private final RecordedReplies recordedReplies;
    private final ProviderPolicyCheck policyCheck;
    private final Limits requestLimits;

    public ModelCallChain(ModelCallContext trial, SecretRedactor secrets) {
        this.trial = trial;
        this.secrets = secrets;
        this.recordedReplies = new RecordedReplies(trial.recording());
        this.policyCheck = new ProviderPolicyCheck(trial);
        this.requestLimits = trial.bounds().nested().request();
    }

    /** A chain whose providers are made ready for the trial, and are checked again at its end. */
    public static ModelCallChain open(
            ModelCallContext trial, SecretRedactor secrets, Collection<ModelProvider> providers) {
        var chain = new ModelCallChain(trial, secrets);
        chain.policyCheck.open(providers);
        return chain;
    }

    /** One send: what was exchanged, what that means, and how long it took. */
    private record Sent(Exchange exchange, ExchangeOutcome outcome, boolean live, long millis) {}

    /** Returns a whole reply, or throws {@link FailureException} with any text so far as its partial product. */
    public Reply call(PreparedRequest request, ResponseListener listener) {
        if (requestLimits.usd() != null && request.price().isEmpty()) {
            String model = request.provider().name() + "/" + request.model();
            throw trial.endSeries(infrastructure(
                    request, "the study limits usd, but " + model + " has no price: add it under prices"));
        }
        policyCheck.admit(request);
        ProviderHealth health = request.provider().health();
        long left = trial.bounds().request().duration();
        long wait = 0;
        Sent last = null;
        for (int sends = 1; ; sends++) {
            Optional<RecordedReplies.StoredReply> stored = recordedReplies.isEmpty()
                    ? Optional.empty()
                    : recordedReplies.take(request.route().path(), secrets.redact(request.bytes()));
            if (stored.isEmpty()) {
                requireLive(request, last, sends);
                left -= pause(request, wait, left, last);
                request.provider().lifecycle().requireServing(trial, false);
            }
            last = send(request, stored, listener, last == null ? Long.MAX_VALUE : left);
            left -= last.millis();
            if (last.outcome().failure() == null) {
                return last.outcome().reply();
            }
            requireServing(request, last);
            if (!last.outcome().resendable()) {
                throw failed(last);
            }
            wait = last.live()
                    ? RetryBackoff.millis(
                            last.exchange().headers(),
                            sends,
                            Instant.now(),
                            ThreadLocalRandom.current().nextDouble())
                    : 0;
            if (Objects.equals(last.exchange().status(), 429)) {
                // A wait that this request cannot afford should not fail every other one as well.
                health.pause(wait < left ? wait : 0);
            }
        }
    }

    /** A broken exchange is put down to an owned daemon's death, if it has died, and is not resent. */
    private void requireServing(PreparedRequest request, Sent broken) {
        if (broken.live() && broken.exchange().failure() != null) {
            try {
                request.provider().lifecycle().requireServing(trial, true);
            } catch (FailureException lost) {
                throw withPartial(lost, broken.outcome().reply());
            }
        }
    }

    /** Throws unless this send may go to the provider. */
    private void requireLive(PreparedRequest request, @Nullable Sent last, int sends) {
        ModelProvider provider = request.provider();
        if (last != null) {
            boolean unreachable = last.live() && last.exchange().status() == null;
            if (unreachable && sends > provider.resends() + 1) {
                provider.health().unreachable();
            }
            if (sends > provider.resends() + 1
                    || (unreachable && provider.health().down())) {
                throw failed(last);
            }
            if (!recordedReplies.allowsLive()) {
                // A resend that a limit refused was never recorded.
                Optional<Failure> refusal = trial.refusal(request.ask(requestLimits, Source.REPLAY));
                throw refusal.isPresent() ? trial.fail(refusal.get()) : failed(last);
            }
        }
        if (!recordedReplies.allowsLive()) {
            throw recordedReplies.unanswered(
                    trial,
                    request.ask(requestLimits, Source.REPLAY),
                    request.route().path(),
                    secrets.redact(request.bytes()));
        }
        if (provider.unusable() != null) {
            throw trial.endSeries(infrastructure(request, provider.unusable()));
        }
    }

    /**
     * Waits out a backoff and any pause of the whole provider, and returns how long that was. It gives up sooner than
     * wait into a deadline, since that would blame the arm for the provider's failure.
     */
    private long pause(PreparedRequest request, long backoff, long left, @Nullable Sent last) {
        ProviderHealth health = request.provider().health();
        long waited = 0;
        for (long wait = Math.max(backoff, health.pauseLeftMillis());
                wait > 0 || left <= 0;
                wait = health.pauseLeftMillis()) {
            if (wait >= Math.min(left - waited, trial.timeLeft())) {
                throw last != null
                        ? failed(last)
                        : trial.fail(infrastructure(
                                request,
                                request.provider().name()
                                        + " is limiting requests for longer than the deadline allows"));
            }
            var stopped = new CompletableFuture<Boolean>().completeOnTimeout(false, wait, TimeUnit.MILLISECONDS);
            ModelCallContext.Subscription subscription = trial.onStop(() -> stopped.complete(true));
            try (subscription) {
                if (stopped.join()) {
                    throw new FailureException(trial.failure().orElseThrow());
                }
            }
            waited += wait;
        }
        return waited;
    }

    /** The meter times each send. {@code millisLeft} also ends a resend when the request's time as a whole is up. */
    private Sent send(
            PreparedRequest request,
            Optional<RecordedReplies.StoredReply> stored,
            ResponseListener listener,
            long millisLeft) {
        Ticket ticket = trial.admit(request.ask(
                requestLimits, stored.map(RecordedReplies.StoredReply::source).orElse(Source.LIVE)));
        long began = System.nanoTime();
        var reader = new ResponseReader(request, ticket, secrets, listener);
        stored.ifPresentOrElse(answer -> reader.play(answer.exchange()), () -> reader.fetch(trial, millisLeft));
        ResponseReader kept = reader.end();
        Exchange exchange = kept.exchange();
        ExchangeOutcome outcome = ExchangeOutcome.of(request, exchange, kept.decoder());
        long excess = excess(request, outcome.reply());
        Usage usage = outcome.usage(request, reader.size(), excess, request.promptBound(requestLimits.tokens()));
        updateHealth(request, exchange, outcome.reply(), excess);
        trial.record(exchange);
        Failure failure = outcome.failure();
        if (failure != null && outcome.endsSeries()) {
            // Before the ticket settles, so that its room goes to no other request, and an overrun does not hide why.
            trial.endSeries(failure);
        }
        try {
            if (failure == null) {
                ticket.settle(usage);
            } else {
                ticket.fail(failure, usage);
            }
        } catch (FailureException overrun) {
            throw withPartial(trial.fail(overrun.failure()), outcome.reply());
        }
        return new Sent(exchange, outcome, stored.isEmpty(), TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - began));
    }

    private long excess(PreparedRequest request, Reply reply) {
        Reply.Counts counts = reply.counts();
        return counts == null
                ? 0
                : counts.total() - Amount.sum(request.promptBound(requestLimits.tokens()), request.outputBound());
    }

    /**
     * Updates the provider's health. Done before the ticket settles, so that the next request to take the freed budget
     * already reserves the larger amount.
     */
    private void updateHealth(PreparedRequest request, Exchange exchange, Reply reply, long excess) {
        ProviderHealth health = request.provider().health();
        if (exchange.status() != null) {
            health.answered();
        }
        if (excess > 0) {
            health.noteExcess(request.model(), excess);
        }
        if (!reply.malformed().isEmpty()) {
            trial.evidence("malformed", Json.of(Map.of("timing", reply.malformed())));
        }
    }

    private FailureException failed(Sent sent) {
        Failure failure = requireNonNull(sent.outcome().failure());
        return withPartial(trial.fail(failure), sent.outcome().reply());
    }

    private static FailureException withPartial(FailureException latched, Reply reply) {
        return reply.text().isEmpty()
                ? latched
                : new FailureException(latched.failure(), StringNode.valueOf(reply.text()));
    }

    private static Failure infrastructure(PreparedRequest request, String message) {
        return new Failure(Cause.INFRASTRUCTURE, request.role(), message, null);
    }

    /** Call it when a goal has done its work. */
    public void goalDone() {
        recordedReplies.goalDone(trial);
        policyCheck.goalDone();
    }

    @Override
    public void close() {
        recordedReplies.close(trial);
        policyCheck.close();
    }
}
