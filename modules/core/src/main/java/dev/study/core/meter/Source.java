package dev.study.core.meter;

import java.util.Locale;

/** Where a request's answer came from. */
public enum Source {
    /** It was sent, and paid for. */
    LIVE,
    /** Another result's recording. It counts against every limit as it did live, and costs nothing. */
    REPLAY,
    /** An earlier start of the same trial, where it is already charged. It counts for the goal and trial only. */
    RESUME,
    /** It was copied from another result with its whole trial, and counts against nothing here. */
    REUSE;

    /** Whether the series' budget is charged. */
    public boolean chargesSeries() {
        return this == LIVE || this == REPLAY;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
