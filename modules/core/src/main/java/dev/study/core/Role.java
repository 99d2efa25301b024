package dev.study.core;

import java.util.Locale;

/** On whose behalf a request is made. */
public enum Role {
    AGENT,
    JUDGE,
    SUMMARY,
    METADATA,
    TOOL,
    EMBEDDING;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
