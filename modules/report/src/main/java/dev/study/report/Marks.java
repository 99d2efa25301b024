package dev.study.report;

import static java.util.Objects.requireNonNull;

import dev.study.grading.Judgment;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Sorts marks onto sheets: one for the whole score, one for each criterion and one for each cluster. */
final class Marks {
    private final List<String> arms;
    private final @Nullable String reuseCommand;
    private final Sheet whole;
    private final Sheet judgments;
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
        this.judgments = new Sheet(arms, this::unitOf);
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
        judgments.add(Mark.of(judgment), unfinished);
        if (judgment.score() != null) {
            scored.add(judgment.criterion());
        }
        requireNonNull(criteria.get(judgment.criterion())).add(Mark.withScore(judgment), unfinished);
    }

    void addToWhole(Mark mark, boolean unfinished) {
        whole.add(mark, unfinished);
        Cluster cluster = clusterOf[mark.trial().scenario()];
        if (cluster != null) {
            cluster.sheet().add(mark, unfinished);
        }
    }

    Sheet whole() {
        return whole;
    }

    /** Each judgment once, whatever the whole score counts. */
    Sheet judgments() {
        return judgments;
    }

    /** The arms on one criterion, or on the whole score. */
    Field field(@Nullable String criterion) {
        return (criterion == null ? whole : requireNonNull(criteria.get(criterion))).field(reuseCommand);
    }

    Metrics metrics(Rules rules) {
        // A sample may leave out the only scenario that a criterion applies to.
        List<String> ids = criteria.entrySet().stream()
                .filter(criterion -> criterion.getValue().scenarios() > 0)
                .map(Map.Entry::getKey)
                .toList();
        List<Field> fields = ids.stream().map(this::field).toList();
        List<List<Comparison>> comparisons = rules.adjustsOverCriteria()
                ? Field.asOneFamily(fields)
                : fields.stream().map(Field::comparisons).toList();
        List<Metrics.Criterion> byCriterion = new ArrayList<>();
        for (int i = 0; i < ids.size(); i++) {
            String id = ids.get(i);
            byCriterion.add(new Metrics.Criterion(
                    id, scored.contains(id), requireNonNull(criteria.get(id)).scores(), comparisons.get(i)));
        }
        List<Metrics.Cluster> byCluster = new ArrayList<>();
        clusters.forEach((name, cluster) -> byCluster.add(new Metrics.Cluster(
                name, cluster.sheet().scenarios(), cluster.sheet().scores())));
        return new Metrics(List.copyOf(byCriterion), List.copyOf(byCluster));
    }
}
