package dev.study.core;

import java.util.Locale;

/** Why a goal or trial failed. */
public enum Cause {
    /** A limit refused more, or the model hit its cap. */
    CAPACITY,
    /** Time ran out. */
    DEADLINE,
    /** The provider, the network or Study itself; also anything unclassified. */
    INFRASTRUCTURE,
    /** The user stopped it. */
    INTERRUPTED,
    /** A reply arrived whole, but whoever asked could do nothing with it. */
    CONTENT,
    /** The arm's own process exited with an error or broke the protocol. */
    CRASH;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
