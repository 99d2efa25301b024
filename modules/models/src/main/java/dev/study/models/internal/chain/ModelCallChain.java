package dev.study.models.internal.chain;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.study.core.Cause;
import dev.study.core.Exchange;
import dev.study.core.Failure;
import dev.study.core.FailureException;
import dev.study.core.internal.driver.ModelCallContext;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.SecretRedactor;
import dev.study.core.meter.Amount;
import dev.study.core.meter.Ask;
import dev.study.core.meter.Limits;
import dev.study.core.meter.Source;
import dev.study.core.meter.Ticket;
import dev.study.core.meter.Usage;
import dev.study.models.chat.Reply;
import dev.study.models.internal.chain.ExchangeOutcome.Reach;
import dev.study.models.internal.provider.ModelProvider;
import dev.study.models.internal.provider.ModelTraffic.Step;
import dev.study.models.internal.provider.PassingFault;
import dev.study.models.internal.provider.ProviderHealth;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.StringNode;

/**
 * Makes all of a trial's model calls. It resends failed requests, has the meter admit each one, records it and sends
 * it. Any thread may call it.
 *
 * <p>A failure is recorded in the trial before it is thrown, so it stands even when an agent catches it. The
 * exception is a provider's error that the caller's {@link ResponseListener} handles.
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

    /** One send: what was exchanged, and what that means. */
    private record Sent(Exchange exchange, ExchangeOutcome outcome, boolean live) {}

    /** Returns a whole reply, or throws {@link FailureException} with any text so far as its partial product. */
    public Reply call(PreparedRequest request, ResponseListener listener) {
        if (requestLimits.usd() != null && request.price().isEmpty()) {
            String model = request.provider().name() + "/" + request.model();
            throw trial.endSeries(infrastructure(
                    request, "the study limits usd, but " + model + " has no price: add it under prices"));
        }
        policyCheck.admit(request);
        try (var pacer = new RequestPacer(trial, request)) {
            return resendUntilDone(request, listener, pacer);
        }
    }

    private Reply resendUntilDone(PreparedRequest request, ResponseListener listener, RequestPacer pacer) {
        Sent last = null;
        while (true) {
            Optional<RecordedReplies.StoredReply> stored = recordedReplies.isEmpty()
                    ? Optional.empty()
                    : recordedReplies.take(request.route().path(), secrets.redact(request.bytes()));
            if (stored.isEmpty()) {
                requireLive(request, last, listener);
                awaitTurn(request, last, listener, pacer);
                request.provider().lifecycle().requireServing(trial, false);
            }
            last = send(request, stored, listener, pacer, last != null);
            Failure failure = last.outcome().failure();
            if (failure == null) {
                return last.outcome().reply();
            }
            requireServing(request, last);
            if (last.outcome().reach() == Reach.SERIES_UNLESS_ANSWERED && last.live() && pacer.neverAnswered()) {
                throw trial.endSeries(failure);
            }
            if (!mayResend(request, last) || listener.begun()) {
                throw failed(last, listener);
            }
            listener.held(failure);
        }
    }

    /** A study that sets {@code resends} has a request resent only if it met no connection or an error's status. */
    private static boolean mayResend(PreparedRequest request, Sent sent) {
        Integer status = sent.exchange().status();
        return sent.outcome().fault() != null
                && (request.provider().health().patient() || status == null || status >= 400);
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
    private void requireLive(PreparedRequest request, @Nullable Sent last, ResponseListener listener) {
        ModelProvider provider = request.provider();
        if (last != null && !recordedReplies.allowsLive()) {
            // A resend that a limit refused was never recorded.
            Optional<Failure> refusal = trial.refusal(request.ask(requestLimits, Source.REPLAY));
            throw refusal.isPresent() ? trial.fail(refusal.get()) : failed(last, listener);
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

    /** Returns when the request may be sent, or throws if it is not to be. */
    private void awaitTurn(
            PreparedRequest request, @Nullable Sent last, ResponseListener listener, RequestPacer pacer) {
        String name = request.provider().name() + "/" + request.model();
        Failure why = last == null
                ? infrastructure(request, name + " was failing or limiting requests")
                : requireNonNull(last.outcome().failure());
        Step step = pacer.await(() -> listener.held(why));
        while (step == Step.CHECK) {
            trial.onHold(() -> check(pacer));
            step = pacer.await(() -> listener.held(why));
        }
        if (step == Step.OUT_OF_PATIENCE) {
            throw trial.suspendSeries(infrastructure(
                    request, name + " is out for longer than its provider's patience: " + why.message()));
        }
        if (step == Step.GIVE_UP) {
            if (requireNonNull(last).outcome().fault() == PassingFault.UNREACHABLE && pacer.neverAnswered()) {
                // The address is wrong, or its server is not running.
                throw trial.endSeries(why);
            }
            throw failed(requireNonNull(last), listener);
        }
    }

    /** Sends a request that the model has answered before. The series pays for it, and no replay asks for it. */
    private void check(RequestPacer pacer) {
        PreparedRequest request = pacer.knownGood();
        Ask ask = request.ask(requestLimits, Source.CHECK);
        if (trial.refusal(ask).isPresent()) {
            pacer.checkRefused();
            return;
        }
        Ticket ticket = trial.admit(ask);
        var reader = new ResponseReader(request, ticket, secrets, ResponseListener.NONE);
        reader.fetch(trial, Long.MAX_VALUE);
        ResponseReader kept = reader.end();
        Exchange exchange = kept.exchange();
        ExchangeOutcome outcome = ExchangeOutcome.of(request, exchange, kept.decoder());
        pacer.checked(RequestPacer.answered(exchange, outcome));
        trial.recordMetadata(exchange);
        settle(ticket, outcome, outcome.usage(request, reader.size(), 0, request.promptBound(requestLimits.tokens())));
    }

    private Sent send(
            PreparedRequest request,
            Optional<RecordedReplies.StoredReply> stored,
            ResponseListener listener,
            RequestPacer pacer,
            boolean resend) {
        Ticket ticket = trial.admit(request.ask(
                requestLimits, stored.map(RecordedReplies.StoredReply::source).orElse(Source.LIVE)));
        if (resend) {
            ticket.markResend();
        }
        long began = System.nanoTime();
        var reader = new ResponseReader(request, ticket, secrets, listener);
        ticket.queuedWhile(() -> !reader.heard() && pacer.backedUp());
        stored.ifPresentOrElse(
                answer -> reader.play(answer.exchange(), trial.limitsBytes()),
                () -> reader.fetch(trial, pacer.millisForSend()));
        long millis = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - began);
        ResponseReader kept = reader.end();
        Exchange exchange = kept.exchange();
        ExchangeOutcome outcome = ExchangeOutcome.of(request, exchange, kept.decoder());
        long excess = excess(request, outcome.reply());
        Usage usage = outcome.usage(request, reader.size(), excess, request.promptBound(requestLimits.tokens()));
        updateHealth(request, outcome.reply(), excess);
        if (stored.isEmpty()) {
            pacer.sent(exchange, outcome, millis, reader.untilRoom());
        } else {
            pacer.replayed(outcome);
        }
        trial.record(exchange);
        settle(ticket, outcome, usage);
        return new Sent(exchange, outcome, stored.isEmpty());
    }

    private void settle(Ticket ticket, ExchangeOutcome outcome, Usage usage) {
        Failure failure = outcome.failure();
        if (failure != null && outcome.reach() == Reach.SERIES) {
            // Before the ticket settles, so that its room goes to no other request, and an overrun does not hide why.
            trial.endSeries(failure);
        }
        try {
            if (failure == null) {
                ticket.settle(usage);
            } else if (outcome.fault() != null && outcome.fault().refusal()) {
                ticket.refuse(failure, usage);
            } else {
                ticket.fail(failure, usage);
            }
        } catch (FailureException overrun) {
            throw withPartial(trial.fail(overrun.failure()), outcome.reply());
        }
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
    private void updateHealth(PreparedRequest request, Reply reply, long excess) {
        ProviderHealth health = request.provider().health();
        if (excess > 0) {
            health.noteExcess(request.model(), excess);
        }
        if (!reply.malformed().isEmpty()) {
            trial.evidence("malformed", Json.of(Map.of("timing", reply.malformed())));
        }
    }

    private FailureException failed(Sent sent, ResponseListener listener) {
        Failure failure = requireNonNull(sent.outcome().failure());
        int status = requireNonNullElse(sent.exchange().status(), 0);
        boolean brokeOff = listener.begun()
                && failure.cause() == Cause.INFRASTRUCTURE
                && sent.outcome().brokeOff();
        if ((status / 100 == 4 || brokeOff)
                && trial.failure().isEmpty()
                && listener.handles(sent.exchange(), failure)) {
            return new FailureException(failure);
        }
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
        trial.ifLastGoal(() -> {
            recordedReplies.lastGoalDone(trial);
            policyCheck.lastGoalDone();
        });
    }

    @Override
    public void close() {
        recordedReplies.close(trial);
        policyCheck.close();
    }
}
