package dev.study.core.internal.driver;

import dev.study.core.Exchange;
import dev.study.core.Failure;
import dev.study.core.FailureException;
import dev.study.core.TrialId;
import dev.study.core.meter.Ask;
import dev.study.core.meter.Bounds;
import dev.study.core.meter.Ticket;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * A driver's access to the trial that it runs: its fields, budget, evidence and cancellation. Any thread may call it.
 */
public interface TrialContext {
    TrialId id();

    String arm();

    /** The value of a field that one of the driver's templates names, or a missing node. No other field can be read. */
    JsonNode field(String name);

    /** The goal that is running, if any. */
    Optional<String> goal();

    /** Whether the running goal is the scenario's last. */
    boolean lastGoal();

    /** The limits as they are enforced: an omitted one is not lowered to those around it. */
    Bounds bounds();

    /** Milliseconds until the goal's or the trial's deadline, whichever is first. */
    long timeLeft();

    /** The size of the largest product that the running goal could still store. Read no more output than this. */
    long productRoom();

    /** The failure of a product of {@code bytes}, which is more than {@link #productRoom()}. */
    Failure oversized(long bytes);

    /**
     * Reserves room for a request, and returns when that is on the disk. It waits while only requests in flight are
     * in the way. A refusal fails the trial and is thrown as {@link FailureException}.
     */
    Ticket admit(Ask ask);

    /** The failure that {@link #admit} would meet because of what is already spent, if any. Nothing is reserved. */
    default Optional<Failure> refusal(Ask ask) {
        return Optional.empty();
    }

    /** Stores an evidence row. One that passes the allowance is left out and fails the trial. */
    void evidence(String event, JsonNode value);

    /** Stores a file for grading, under the same allowance. {@code file} is null for one that was deleted. */
    void keep(String path, @Nullable Path file, @Nullable String change);

    /** Notes that a file which is not kept, since it has the bytes that it started with, was written meanwhile. */
    default void restored(FileTime written) {}

    /** Stores an exchange, if the study records them. Call it before its ticket settles. */
    void record(Exchange exchange);

    /** Stores an exchange that maintains a provider, if the study records them. It has no ticket and no allowance. */
    default void recordMetadata(Exchange exchange) {}

    /** Runs Study's own work, such as unloading a model, while the trial's and the goal's clocks stand still. */
    default void offTheClock(Runnable work) {
        work.run();
    }

    /** The exchanges that should answer this trial's requests in place of a provider. */
    StoredExchanges recording();

    /** Notes that a resumed trial asked for something other than what it had asked before. */
    void diverged();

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

    /** Closing it withdraws the action. */
    interface Subscription extends AutoCloseable {
        @Override
        void close();
    }
}
