package dev.study.report;

import dev.study.grading.Grading;
import dev.study.grading.Scoring;

/** How a grading is reported. A stored one keeps the verdicts and gate outcomes that its format gave it. */
record ReportingRules(Scoring scoring, int format) {
    static ReportingRules of(Grading grading) {
        return new ReportingRules(grading.scoring(), grading.format());
    }

    /** Whether the comparisons of all criteria are one family, so that many criteria give no chance winner. */
    boolean adjustsOverCriteria() {
        return format > 1;
    }

    /** Whether too few scenarios leave {@code noRegressionFrom} undecided, as too few clusters always do. */
    boolean doubtsFewScenarios() {
        return format > 1;
    }
}
