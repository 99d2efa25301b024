package dev.study.core.internal.series;

import dev.study.core.Look;
import dev.study.core.meter.Limits;
import dev.study.core.result.Result;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/** Grades what a run under {@code until} has finished, and says which arms may stop. */
public interface LookTaker {

    /** Takes the next look at an unsealed result. Gives nothing when it was interrupted. */
    Optional<Look> look(Result result);

    /** What the looks so far have used of the series' limits. */
    Limits spent(Result result);

    /** The folders outside the result that its looks read, by their names in the manifest's {@code host}. */
    Map<String, Path> places();
}
