package dev.study.cluster.internal;

import dev.study.core.TrialId;
import java.io.IOException;
import java.util.List;

/** The coordinator's logic for one kind of job: running trials, or grading them. */
public interface JobKind {
    /** Stores what a worker needs to know of a trial. */
    void writeInput(TrialId trial, BatchFolder folder) throws IOException;

    /** Merges the output of a batch that no worker holds any more. */
    void collect(DispatchedBatch batch) throws IOException;

    /** Whether the trial at this place in the schedule needs nothing more. */
    boolean finished(int index);

    /** Says that a trial is given out no more, since too many workers were lost on it. */
    void giveUp(TrialId trial, String why);

    /** Is called many times a second, before the running batches are told anything. */
    void supervise(BatchDispatcher dispatcher, List<DispatchedBatch> running) throws IOException;
}
