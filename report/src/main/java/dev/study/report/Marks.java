package dev.study.report;

import static java.util.Objects.requireNonNull;

import dev.study.grading.Judgment;
import dev.study.grading.Verdict;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Sorts judgments onto sheets: one for the whole study, one for each criterion and one for each cluster. */
final class Marks {
    private final List<String> arms;
    private final @Nullable String reuseCommand;
    private final Sheet whole;
    private final Map<String, Sheet> criteria = new LinkedHashMap<>();
    private final Set<String> scored = new HashSet<>();
    private final Map<String, Cluster> clusters = new LinkedHashMap<>();

    /** By scenario ordinal. */
    private final @Nullable Cluster[] clusterOf;

    /** A cluster is the unit that bears its first scenario's ordinal. */
    private record Cluster(int unit, Sheet sheet) {}

    Marks(List<String> arms, int scenarios, List<String> criteria, @Nullable String reuseCommand) {
        this.arms = arms;
        this.reuseCommand = reuseCommand;
        this.clusterOf = new Cluster[scenarios + 1];
        this.whole = new Sheet(arms, this::unitOf);
        criteria.forEach(criterion -> this.criteria.put(criterion, new Sheet(arms, this::unitOf)));
    }

    void place(int scenario, @Nullable String cluster) {
        if (cluster != null && clusterOf[scenario] == null) {
            clusterOf[scenario] =
                    clusters.computeIfAbsent(cluster, name -> new Cluster(scenario, new Sheet(arms, own -> own)));
        }
    }

    private int unitOf(int scenario) {
        Cluster cluster = clusterOf[scenario];
        return cluster == null ? scenario : cluster.unit();
    }

    /** {@code unfinished} says that the judgment's trial is one that reuse runs again. */
    void add(Judgment judgment, boolean unfinished) {
        double achieved = judgment.verdict() == Verdict.ACHIEVED ? 1 : 0;
        whole.add(judgment, achieved, unfinished);
        Cluster cluster = clusterOf[judgment.trial().scenario()];
        if (cluster != null) {
            cluster.sheet().add(judgment, achieved, unfinished);
        }
        Double score = judgment.score();
        if (score != null) {
            scored.add(judgment.criterion());
        }
        requireNonNull(criteria.get(judgment.criterion())).add(judgment, score == null ? achieved : score, unfinished);
    }

    Sheet whole() {
        return whole;
    }

    /** The arms on one criterion, or on the whole score. */
    Field field(@Nullable String criterion) {
        return (criterion == null ? whole : requireNonNull(criteria.get(criterion))).field(reuseCommand);
    }

    Metrics metrics() {
        List<Metrics.Criterion> byCriterion = new ArrayList<>();
        criteria.forEach((id, sheet) -> {
            // A sample may leave out the only scenario that a criterion applies to.
            if (sheet.scenarios() > 0) {
                byCriterion.add(new Metrics.Criterion(
                        id, scored.contains(id), sheet.scores(), field(id).comparisons()));
            }
        });
        List<Metrics.Cluster> byCluster = new ArrayList<>();
        clusters.forEach((name, cluster) -> byCluster.add(new Metrics.Cluster(
                name, cluster.sheet().scenarios(), cluster.sheet().scores())));
        return new Metrics(List.copyOf(byCriterion), List.copyOf(byCluster));
    }
}
