package dev.study.models.internal.chain;

import static java.util.Objects.requireNonNull;

import dev.study.core.Exchange;
import dev.study.core.FailureException;
import dev.study.core.Role;
import dev.study.core.internal.driver.ModelCallContext;
import dev.study.models.internal.provider.AnsweredRequest;
import dev.study.models.internal.provider.ModelTraffic;
import dev.study.models.internal.provider.ModelTraffic.Step;
import dev.study.models.internal.provider.PassingFault;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import tools.jackson.databind.node.ObjectNode;

/** Takes one request through its model's {@link ModelTraffic} on the real clock, and does the waiting. */
final class RequestPacer implements AutoCloseable {
    private static final long ORIGIN = System.nanoTime();

    /** A request that is waited out is sent this often, so that one which always fails is soon found out. */
    private static final long LONGEST_PATIENT_MILLIS = 4_000;

    /** After so many failures, a wait that the provider names counts only if it is longer than Study's own. */
    private static final int TRUSTED_WAITS = 10;

    private final ModelCallContext trial;
    private final PreparedRequest request;
    private final ModelTraffic traffic;
    private final ModelTraffic.Request place;
    private final boolean patient;
    private int failures;

    /** What a request that is not patient has left of its deadline, over all its sends and waits. */
    private long millisLeft;

    RequestPacer(ModelCallContext trial, PreparedRequest request) {
        this.trial = trial;
        this.request = request;
        traffic = request.provider().health().traffic(request.model());
        patient = request.provider().health().patient() && trial.waitsOutOutages();
        place = new ModelTraffic.Request(request.provider().resends(), patient, trial.adaptsConcurrency());
        millisLeft = trial.bounds().request().duration();
    }

    private String name() {
        return request.provider().name() + "/" + request.model();
    }

    private static long now() {
        return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - ORIGIN);
    }

    /** Waits until there is something to do. {@code held} runs first if that takes any waiting. */
    Step await(Runnable held) {
        if (failures > 0 && millisLeft <= 0) {
            return Step.GIVE_UP;
        }
        var step = new AtomicReference<>(traffic.next(place, now()));
        if (step.get() == Step.WAIT) {
            held.run();
            trial.onHold(() -> sleepUntil(
                    () -> {
                        step.set(traffic.next(place, now()));
                        if (traffic.holds(place, now())) {
                            trial.waitingFor(name());
                        }
                        return step.get() != Step.WAIT;
                    },
                    () -> traffic.sleepMillis(place, now())));
        }
        return requireNonNull(step.get());
    }

    /** Whether the model has never answered, once the requests in flight have had their chance. */
    boolean neverAnswered() {
        trial.onHold(() -> sleepUntil(() -> traffic.everAnswered() || traffic.inFlight() == 0, () -> 250));
        return !traffic.everAnswered();
    }

    /** A trial that stops is noticed at the next waking, which is a fraction of a second away. */
    private void sleepUntil(BooleanSupplier done, LongSupplier millis) {
        synchronized (traffic) {
            while (!done.getAsBoolean()) {
                trial.failure().ifPresent(failure -> {
                    throw new FailureException(failure);
                });
                try {
                    traffic.wait(millis.getAsLong());
                } catch (InterruptedException e) {
                    Thread.currentThread().interrupt();
                    throw new IllegalStateException("interrupted while waiting for the provider", e);
                }
            }
        }
    }

    /** Whether Study has sent a server that queues more than it can work on, which is no fault of the arm. */
    boolean backedUp() {
        return trial.adaptsConcurrency()
                && traffic.backedUp(trial.bounds().request().duration(), now());
    }

    /** The time that the next send has, beyond the deadline that the meter keeps for each. */
    long millisForSend() {
        return patient || failures == 0 ? Long.MAX_VALUE : millisLeft;
    }

    /** Notes a send that was answered from a recording. */
    void replayed(ExchangeOutcome outcome) {
        if (outcome.fault() != null) {
            traffic.failedEarlier(place, outcome.fault());
        } else if (outcome.failure() == null && !request.route().free()) {
            traffic.hasAnswered();
            remember();
        }
    }

    /** Notes a live send, after which the provider's rate limit has no room for {@code untilRoom} milliseconds. */
    void sent(Exchange exchange, ExchangeOutcome outcome, long millis, long untilRoom) {
        if (untilRoom > 0) {
            traffic.holdUntil(now() + untilRoom);
        }
        PassingFault fault = outcome.fault();
        if (outcome.failure() != null && !traffic.everAnswered() && trial.answeredElsewhere(name())) {
            traffic.hasAnswered();
        }
        if (fault != null) {
            failed(exchange, fault, millis);
        } else if (answered(exchange, outcome)) {
            traffic.answered(place, millis, now());
            remember();
        } else {
            traffic.leave(place);
        }
    }

    static boolean answered(Exchange exchange, ExchangeOutcome outcome) {
        return outcome.fault() == null && exchange.failure() == null && !outcome.free();
    }

    private void remember() {
        if (!request.route().free() && request.body() instanceof ObjectNode body) {
            traffic.remember(new AnsweredRequest(
                    request.route(), body, request.bytes().length, request.headers(), request.query()));
        }
    }

    /** What to send after {@link Step#CHECK}. */
    PreparedRequest knownGood() {
        AnsweredRequest good = traffic.knownGood().orElseThrow();
        return PreparedRequest.of(
                        request.provider(),
                        good.route(),
                        Role.METADATA,
                        request.room(),
                        good.body().deepCopy(),
                        good.headers())
                .withQuery(good.query());
    }

    void checked(boolean up) {
        traffic.checked(place, up, now());
    }

    void checkRefused() {
        traffic.checkRefused(place, now());
    }

    private void failed(Exchange exchange, PassingFault fault, long millis) {
        long own = RetryBackoff.millis(++failures, ThreadLocalRandom.current().nextDouble());
        long backoff = patient ? Math.min(own, LONGEST_PATIENT_MILLIS) : own;
        Optional<Duration> asked = RetryBackoff.asked(exchange, Instant.now());
        long wait = asked.map(Duration::toMillis)
                .map(named -> patient && failures > TRUSTED_WAITS ? Math.max(named, backoff) : named)
                .orElse(backoff);
        if (!patient) {
            // It gives up sooner than wait into a deadline, which would blame the arm for the provider's failure.
            millisLeft = wait >= Math.min(millisLeft - millis, trial.timeLeft()) ? 0 : millisLeft - millis - wait;
        }
        boolean waits = patient || millisLeft > 0;
        traffic.failed(place, Arrays.hashCode(request.bytes()), fault, waits ? wait : 0, asked.isPresent(), now());
    }

    @Override
    public void close() {
        traffic.leave(place);
    }
}
