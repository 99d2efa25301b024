package dev.study.core;

import java.util.Locale;

/** On whose behalf a request is made. */
public enum Role {
    AGENT,
    JUDGE,
    SUMMARY,
    METADATA,
    TOOL,
    EMBEDDING,
    /** A simulated user. Its requests are not the arm's. */
    USER;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
