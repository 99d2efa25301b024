package dev.study.cluster.internal;

import dev.study.core.Failure;
import dev.study.core.TrialId;
import dev.study.core.meter.LeasedMeter;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a worker sets up once for a job, such as started drivers, and keeps from batch to batch. Several slots may use
 * it at once.
 */
public interface JobRuntime {
    /** Checks a job's closure and gets ready for its batches, or throws {@link StudyException}. */
    interface Factory {
        JobRuntime open(JobFolder job) throws IOException;
    }

    /** One slot's work on one batch. A thread of its own calls {@link #perform}, and another the rest. */
    interface BatchWork extends Closeable {
        /** How a trial went. */
        enum Outcome {
            COMPLETED,
            FAILED,
            CANCELLED
        }

        Outcome perform(TrialId trial) throws IOException;

        /** Ends the running trial at once. It is called again and again. */
        void abort(Failure cause);

        /** Is called many times a second. */
        default void watch() {}

        default List<LeasedMeter> budgets() {
            return List.of();
        }

        /** The failure that ends the whole series, once there is one. */
        default @Nullable Failure ending() {
            return null;
        }
    }

    BatchWork begin(JobFolder job, BatchFolder batch) throws IOException;

    /** How many batches it can work on at once. */
    int concurrency();

    /** Whether closing it is a check that the coordinator must wait for. */
    default boolean checksAtTheEnd() {
        return false;
    }

    /** Throws {@link StudyException} to leave the result unsealed. */
    void close();
}
