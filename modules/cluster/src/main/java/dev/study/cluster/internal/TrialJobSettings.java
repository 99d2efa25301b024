package dev.study.cluster.internal;

import dev.study.core.internal.driver.StoredExchanges;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a worker must know to run a job's trials.
 *
 * @param salt that of the digests in {@code unstored}
 * @param limit the size of the seeded sample
 * @param mostAtOnce the bound on trials at once over all workers, if the study sets one
 */
public record TrialJobSettings(
        String fingerprint,
        String salt,
        Map<String, String> unstored,
        @Nullable Integer limit,
        boolean offline,
        @Nullable Integer mostAtOnce) {
    /** Which start a trial is on, and the stored replies that it is fed. */
    record Input(int start, StoredExchanges recording) {
        static final Input FRESH = new Input(1, StoredExchanges.NONE);
    }

    public static Path file(JobFolder job) {
        return job.root().resolve("trials.json");
    }
}
