package dev.study.core.internal.series;

import dev.study.core.Exchange;
import dev.study.core.Failure;
import dev.study.core.FailureException;
import dev.study.core.Role;
import dev.study.core.internal.driver.ModelCallContext;
import dev.study.core.internal.driver.StoredExchanges;
import dev.study.core.meter.Ask;
import dev.study.core.meter.Bounds;
import dev.study.core.meter.Ticket;
import java.util.Optional;

/** A trial as its simulated user's calls see it: with a recording of their own, and none of the arm's limits. */
record UserCallContext(ModelCallContext trial, StoredExchanges recording, boolean adaptsConcurrency)
        implements ModelCallContext {

    @Override
    public Bounds bounds() {
        return trial.bounds().of(Role.USER);
    }

    @Override
    public long timeLeft() {
        return Long.MAX_VALUE;
    }

    @Override
    public boolean limitsBytes() {
        return false;
    }

    @Override
    public void ifLastGoal(Runnable check) {
        check.run();
    }

    @Override
    public FailureException fail(Failure failure) {
        return trial.fail(new Failure(failure.cause(), Role.USER, failure.message(), failure.stop()));
    }

    @Override
    public Ticket admit(Ask ask) {
        return trial.admit(ask);
    }

    @Override
    public Optional<Failure> refusal(Ask ask) {
        return trial.refusal(ask);
    }

    @Override
    public void record(Exchange exchange) {
        trial.record(exchange);
    }

    @Override
    public void recordMetadata(Exchange exchange) {
        trial.recordMetadata(exchange);
    }

    @Override
    public FailureException endSeries(Failure failure) {
        return trial.endSeries(failure);
    }

    @Override
    public FailureException suspendSeries(Failure failure) {
        return trial.suspendSeries(failure);
    }

    @Override
    public Optional<Failure> failure() {
        return trial.failure();
    }

    @Override
    public Subscription onStop(Runnable action) {
        return trial.onStop(action);
    }

    @Override
    public Subscription onAbort(Runnable action) {
        return trial.onAbort(action);
    }

    @Override
    public void diverged() {
        trial.diverged();
    }

    @Override
    public void offTheClock(Runnable work) {
        trial.offTheClock(work);
    }

    @Override
    public boolean waitsOutOutages() {
        return trial.waitsOutOutages();
    }

    @Override
    public boolean answeredElsewhere(String model) {
        return trial.answeredElsewhere(model);
    }

    @Override
    public void waitingFor(String model) {
        trial.waitingFor(model);
    }
}
