package dev.study.grading.internal.judge;

import org.jspecify.annotations.Nullable;

/**
 * One judge's answer to one query. With neither an answer nor a score, it decides nothing.
 *
 * @param answer {@code achieved} or {@code unsuccessful}; for a preference {@code first}, {@code second} or {@code tie}
 */
record JudgeOpinion(@Nullable String answer, @Nullable Double score, String reason) {
    static JudgeOpinion none(String why) {
        return new JudgeOpinion(null, null, why);
    }

    /** The answer, unless the judge is less sure of it than its threshold asks. */
    JudgeOpinion ifConfident(double threshold, double confidence) {
        return confidence >= threshold
                ? this
                : none("the judge is less sure than its threshold of " + threshold + ": " + reason);
    }
}
