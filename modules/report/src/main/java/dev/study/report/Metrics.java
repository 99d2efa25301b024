package dev.study.report;

import java.util.List;

/** The scores, taken apart by criterion and by cluster. */
public record Metrics(List<Criterion> criteria, List<Cluster> clusters) {
    /**
     * The judgments of one criterion.
     *
     * @param scored its judgments carry a score from 0 to 1, so the figures are of the mean score, not of the share
     *     achieved
     */
    public record Criterion(String criterion, boolean scored, List<Score> scores, List<Comparison> comparisons) {}

    /** The whole score in one cluster. Within it, the unit is the scenario. */
    public record Cluster(String cluster, int scenarios, List<Score> scores) {}
}
