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
    /**
     * Another result paid for it. Copied with its whole trial, it counts against nothing here. Fed to a trial that
     * carries on, it counts for the goal and trial only.
     */
    REUSE,
    /** Study sent it to learn whether a provider is down. It counts for the series only. */
    CHECK;

    /** Whether the series' budget is charged. */
    public boolean chargesSeries() {
        return this == LIVE || this == REPLAY || this == CHECK;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
