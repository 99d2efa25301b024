package dev.study.grading;

import static java.util.Objects.requireNonNull;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** What counts once in an arm's score. It is the rubric's key {@code score}. */
public enum Scoring {
    /** Each goal that has a criterion. It is achieved only when all its criteria are, so easy ones raise no score. */
    GOALS,
    /** Each criterion of each trial. */
    JUDGMENTS;

    /** Judgments of a trial for which this is the same count as one, with the {@link Verdict#and} of their verdicts. */
    public String countedAs(String criterion, @Nullable String goal) {
        return this == GOALS ? requireNonNull(goal) : criterion;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
