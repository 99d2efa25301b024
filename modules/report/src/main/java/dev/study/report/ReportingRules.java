package dev.study.report;

import dev.study.grading.Grading;
import dev.study.grading.Scale;
import dev.study.grading.Scoring;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How a grading is reported. A stored one keeps the verdicts and gate outcomes that its format gave it.
 *
 * @param headline the measure that stands for the whole score, if one does
 */
record ReportingRules(
        Scoring scoring,
        int format,
        Map<String, Scale> scales,
        Set<String> measures,
        @Nullable String headline) {
    ReportingRules(Scoring scoring, int format) {
        this(scoring, format, Map.of(), Set.of(), null);
    }

    static ReportingRules of(Grading grading) {
        return new ReportingRules(
                grading.scoring(),
                grading.format(),
                grading.scales(),
                grading.measures(),
                grading.headline().orElse(null));
    }

    /** The scale of a criterion, or of the whole score. Null for a share. */
    @Nullable
    Scale scale(@Nullable String criterion) {
        String id = criterion == null ? headline : criterion;
        return id == null ? null : scales.get(id);
    }

    /** The same, with 0 to 1 for a share. */
    Scale range(@Nullable String criterion) {
        Scale scale = scale(criterion);
        return scale == null ? Scale.UNIT : scale;
    }

    /** Whether differences between mean scores are judged against the largest one seen. */
    boolean rescalesMeans() {
        return format > 1;
    }

    /** Whether the comparisons of all criteria are one family, so that many criteria give no chance winner. */
    boolean adjustsOverCriteria() {
        return format > 1;
    }

    /** Whether every pair of arms is tested, however many there are. */
    boolean testsEveryPair() {
        return format == 1;
    }

    /** Whether too few scenarios leave {@code noRegressionFrom} undecided, as too few clusters always do. */
    boolean doubtsFewScenarios() {
        return format > 1;
    }
}
