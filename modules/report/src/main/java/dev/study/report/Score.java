package dev.study.report;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.study.grading.Scale;
import org.jspecify.annotations.Nullable;

/**
 * How an arm did, over every goal or judgment that was scheduled.
 *
 * @param critical unsuccessful judgments of critical criteria
 * @param lower the score with every unknown as a miss
 * @param upper the score with every unknown as achieved
 * @param coverage the share of the total that is decided
 * @param interval from the low end for {@code lower} to the high end for {@code upper}
 * @param scale the units of a mean score; null for a share. A measure has none achieved and none unsuccessful
 * @param scenarios how many the arm ran; null unless the study has looks
 * @param level of the interval, as 0.05 is of a 95% one; null unless the study has looks
 */
public record Score(
        String arm,
        long total,
        long achieved,
        long unsuccessful,
        long unknown,
        long critical,
        double lower,
        double upper,
        double coverage,
        Interval interval,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Scale scale,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Integer scenarios,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Double level) {}
