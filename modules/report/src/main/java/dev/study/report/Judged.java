package dev.study.report;

import org.jspecify.annotations.Nullable;

/**
 * How far an arm's score rests on a model's labels.
 *
 * @param unchecked judgments that a model's label alone decides
 * @param checked items that have a model's label and a person's
 * @param randomSample whether people's items were drawn at random, or are all that there are
 * @param corrected null unless some items were checked, and those are a random sample
 */
public record Judged(
        String arm,
        long unchecked,
        long checked,
        boolean randomSample,
        @Nullable Corrected corrected) {
    /** An estimate of the share of judgments that people would have passed, with the unknowns as misses and as achieved. */
    public record Corrected(double lower, double upper, Interval interval) {}
}
