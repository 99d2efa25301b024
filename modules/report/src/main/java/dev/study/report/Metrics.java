package dev.study.report;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;

/** The scores, taken apart by criterion and by cluster. */
public record Metrics(List<Criterion> criteria, List<Cluster> clusters) {
    /**
     * The judgments of one criterion.
     *
     * @param scored its judgments carry a score, so the figures are of the mean score, not of the share
     * achieved
     * @param measure it has no threshold, and decides no goal
     * @param classes for each arm, when its assertion is {@code class}
     */
    public record Criterion(
            String criterion,
            boolean scored,
            List<Score> scores,
            List<Comparison> comparisons,
            boolean measure,
            @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Classification> classes) {}

    /** The whole score in one cluster. Within it, the unit is the scenario. */
    public record Cluster(String cluster, int scenarios, List<Score> scores) {}
}
