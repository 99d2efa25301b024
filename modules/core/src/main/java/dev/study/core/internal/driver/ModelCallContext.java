package dev.study.core.internal.driver;

import dev.study.core.Exchange;
import dev.study.core.Failure;
import dev.study.core.FailureException;
import dev.study.core.meter.Ask;
import dev.study.core.meter.Bounds;
import dev.study.core.meter.Ticket;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/**
 * What model calls need of the work that they belong to: a budget, a place for exchanges, and a way to stop. That work
 * is a trial, or one turn of the evaluator. Any thread may call it.
 *
 * <p>The methods with a default serve a study's result: its replay, its resumption and its evidence. Work that has no
 * such result leaves them alone.
 */
public interface ModelCallContext {
    /** The limits as they are enforced: an omitted one is not lowered to those around it. */
    Bounds bounds();

    /** Milliseconds until the goal's or the trial's deadline, whichever is first. */
    long timeLeft();

    /** Runs {@code check} if the running goal is the trial's last: now, or once a simulated user has said so. */
    void ifLastGoal(Runnable check);

    /**
     * Reserves room for a request, and returns when that is on the disk. It waits while only requests in flight are
     * in the way. A refusal fails the trial and is thrown as {@link FailureException}.
     */
    Ticket admit(Ask ask);

    /** Stores an exchange, if the study records them. Call it before its ticket settles. */
    void record(Exchange exchange);

    /** Latches a failure, unless one came first. Returns the one that stands, to be thrown. */
    FailureException fail(Failure failure);

    /** As {@link #fail}, and no further trial starts: for a fault that every later trial would meet. */
    FailureException endSeries(Failure failure);

    /** The failure that has latched, if any. */
    Optional<Failure> failure();

    /** Runs {@code action} when a failure latches, or now if one has. It must not block. */
    Subscription onStop(Runnable action);

    /** Runs {@code action} at a deadline or a cancel, when even requests already sent are given up. It must not block. */
    Subscription onAbort(Runnable action);

    /** The exchanges that should answer requests in place of a provider. */
    default StoredExchanges recording() {
        return StoredExchanges.NONE;
    }

    /** Whether the limits on bytes were chosen. If they are only defaults, a stream gets room for its framing. */
    default boolean limitsBytes() {
        return true;
    }

    /** Notes that a resumed trial asked for something other than what it had asked before. */
    default void diverged() {}

    /** Stores a row that was derived from the exchanges, such as a tool call. */
    default void evidence(String event, JsonNode value) {}

    /** The failure that {@link #admit} would meet because of what is already spent, if any. Nothing is reserved. */
    default Optional<Failure> refusal(Ask ask) {
        return Optional.empty();
    }

    /** Stores an exchange that maintains a provider, if the study records them. It has no ticket and no allowance. */
    default void recordMetadata(Exchange exchange) {}

    /** Runs Study's own work, such as unloading a model, while the trial's and the goal's clocks stand still. */
    default void offTheClock(Runnable work) {
        work.run();
    }

    /** Whether this work can be held for as long as a provider is down. */
    default boolean waitsOutOutages() {
        return false;
    }

    /** Whether a model, as {@code provider/name}, has answered another process of this series. */
    default boolean answeredElsewhere(String model) {
        return false;
    }

    /** Whether nobody chose how many requests go at once, so that the provider's replies decide. */
    default boolean adaptsConcurrency() {
        return false;
    }

    /** Runs a wait for a provider, which uses none of the arm's time. */
    default void onHold(Runnable wait) {
        wait.run();
    }

    /** Says that all requests to a model are being held. It is repeated while that lasts. */
    default void waitingFor(String model) {}

    /** Stops the series so that it can be resumed, or else ends it: for a provider that has been down too long. */
    default FailureException suspendSeries(Failure failure) {
        return endSeries(failure);
    }

    /** Closing it withdraws the action. */
    interface Subscription extends AutoCloseable {
        @Override
        void close();
    }
}
