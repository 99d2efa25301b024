package dev.study.report;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.study.core.Look;
import dev.study.core.result.Result;
import dev.study.core.result.Until;
import dev.study.grading.Grading;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Where a run under {@code until} stopped.
 *
 * @param planned the trials of the whole study
 * @param ran those that were started
 * @param saved those that were not needed
 * @param best the one arm that is not shown worse than another; null when there are several
 * @param looks those that were taken, as the journal has them
 */
public record EarlyStop(
        Until.Rule rule,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Double margin,
        int planned,
        int ran,
        int saved,
        @Nullable String best,
        List<Look> looks) {

    /** What the next look finds. {@code grading} is that of {@link Result#atNextLook()}. */
    public static Look look(Result result, Grading grading, Baseline baseline) {
        return LookRule.next(result, grading, baseline);
    }

    /** For a run without {@code until}: a stop that gives its report's verdict with half the trials or fewer. */
    public static Optional<EarlyStop> missed(Report report, Result result, Grading grading, Baseline baseline) {
        return MissedStop.of(report, result, grading, baseline);
    }
}
