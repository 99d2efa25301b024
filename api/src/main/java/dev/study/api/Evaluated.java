package dev.study.api;

import dev.study.evaluator.Decision;
import dev.study.evaluator.internal.store.Stored;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * A sealed evaluation, or a folder that one was retained to.
 *
 * @param retainedFrom in a retained folder, the seal of the evaluation that it came from
 */
public record Evaluated(
        Path path, String seal, Decision decision, @Nullable String retainedFrom) {
    /** Whether a folder is an evaluation's, even a damaged one. */
    public static boolean isAt(Path folder) {
        return Stored.isAt(folder);
    }

    /** Refuses, with a {@code CUSTODY} error, a folder of which any byte has changed. */
    public static Evaluated open(Path folder) {
        return of(Stored.open(folder));
    }

    static Evaluated of(Stored stored) {
        return new Evaluated(stored.path(), stored.seal(), stored.decision(), stored.retainedFrom());
    }
}
