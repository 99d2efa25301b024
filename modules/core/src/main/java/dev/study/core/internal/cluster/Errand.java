package dev.study.core.internal.cluster;

import dev.study.core.TrialId;
import java.io.IOException;
import java.util.List;

/** What a coordinator wants done to each trial: to run it, or to grade it. */
public interface Errand {
    /** Stores what a worker needs to know of a trial. */
    void pack(TrialId trial, BatchFolder folder) throws IOException;

    /** Takes in a batch that no worker holds any more. */
    void collect(Batch batch) throws IOException;

    /** Whether the trial at this place in the schedule needs nothing more. */
    boolean finished(int index);

    /** Says that a trial is given out no more, since too many workers were lost on it. */
    void giveUp(TrialId trial, String why);

    /** Is called many times a second, before the running batches are told anything. */
    void tend(Dispatcher dispatcher, List<Batch> running) throws IOException;
}
