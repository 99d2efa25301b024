package dev.study.core.internal.harbor;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.List;
import java.util.Locale;

/** Where a task's verifier runs. */
public enum VerifierMode {
    /** In a fresh container with the agent's files, and none of its processes. */
    SNAPSHOT,
    /** The same, and it reaches the ports of the agent's container. */
    SERVICES,
    /** In the agent's container. */
    SHARED,
    /** In the task's own image for it, with only the artifacts. The task chooses this, and the study cannot. */
    SEPARATE;

    /** Those that a study may choose, the strictest first. */
    public static final List<VerifierMode> CHOICES = List.of(SNAPSHOT, SERVICES, SHARED);

    /** Whether the verifier sees files alone, so that it can run again on a stored layer. */
    public boolean repeatable() {
        return this == SNAPSHOT || this == SEPARATE;
    }

    @JsonValue
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
