package dev.study.core.internal.driver;

import java.util.Map;
import java.util.Optional;

/**
 * The digests of the files that a study names for an arm, by relative name. The files that its driver finds are not
 * among them.
 */
public interface ArmFileDigests {
    /** Those under {@code roots} and {@code agent}. */
    Map<String, String> agent();

    Map<String, String> subject();

    Map<String, String> assets();

    /** Those that providers name as their {@code entry}. */
    default Map<String, String> provider() {
        return Map.of();
    }

    /** Whether this very file or folder is already counted as the agent's, the subject's or an asset. */
    boolean covers(String name, String digest);

    /** The name of a file that has been written, added or removed since the study was checked. */
    Optional<String> changed();
}
