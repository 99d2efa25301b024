package dev.study.report;

import static java.util.Objects.requireNonNull;

import dev.study.grading.Judgment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** Sums outcomes into matrices: one for the whole score, and one for each criterion, cluster and slice. */
final class ScoreBreakdown {
    private final StagedArms staged;
    private final List<String> arms;
    private final @Nullable String reuseCommand;
    private final ScoreMatrix whole;
    private final ScoreMatrix judgments;
    private final Map<String, ScoreMatrix> criteria = new LinkedHashMap<>();
    private final Map<String, ClassTally> classes = new HashMap<>();
    private final ReportingRules rules;
    private final SliceTally slices;
    private final Map<String, Cluster> clusters = new LinkedHashMap<>();

    /** By scenario ordinal. */
    private final @Nullable Cluster[] clusterOf;

    /** A cluster is one statistical unit, numbered by its first scenario's ordinal. */
    private record Cluster(int unit, ScoreMatrix matrix) {}

    ScoreBreakdown(
            StagedArms staged,
            int scenarios,
            List<String> criteria,
            @Nullable String reuseCommand,
            ReportingRules rules) {
        this.rules = rules;
        this.staged = staged;
        this.arms = staged.names();
        this.reuseCommand = reuseCommand;
        this.clusterOf = new Cluster[scenarios + 1];
        this.whole = matrix(null, this::unitOf);
        this.judgments = new ScoreMatrix(arms, this::unitOf, null, false, staged.stages());
        this.slices = new SliceTally(() -> matrix(null, this::unitOf));
        criteria.forEach(criterion -> this.criteria.put(criterion, matrix(criterion, this::unitOf)));
    }

    private ScoreMatrix matrix(@Nullable String criterion, IntUnaryOperator unitOf) {
        return new ScoreMatrix(arms, unitOf, rules.scale(criterion), rules.rescalesMeans(), staged.stages())
                .testingEveryPair(rules.testsEveryPair());
    }

    SliceTally slices() {
        return slices;
    }

    void place(int scenario, @Nullable String cluster) {
        if (cluster != null && clusterOf[scenario] == null) {
            clusterOf[scenario] =
                    clusters.computeIfAbsent(cluster, name -> new Cluster(scenario, matrix(null, own -> own)));
        }
    }

    private int unitOf(int scenario) {
        Cluster cluster = clusterOf[scenario];
        return cluster == null ? scenario : cluster.unit();
    }

    /** {@code unfinished} says that the judgment's trial is one that reuse runs again. */
    void add(Judgment judgment, boolean unfinished) {
        if (!rules.measures().contains(judgment.criterion())) {
            judgments.add(ScoredOutcome.of(judgment), unfinished);
        }
        if (judgment.classes() != null) {
            classes.computeIfAbsent(judgment.criterion(), id -> new ClassTally(arms))
                    .add(judgment, judgment.classes());
        }
        requireNonNull(criteria.get(judgment.criterion())).add(ScoredOutcome.withScore(judgment), unfinished);
    }

    void addToWhole(ScoredOutcome mark, boolean unfinished) {
        whole.add(mark, unfinished);
        slices.add(mark, unfinished);
        Cluster cluster = clusterOf[mark.trial().scenario()];
        if (cluster != null) {
            cluster.matrix().add(mark, unfinished);
        }
    }

    ScoreMatrix whole() {
        return whole;
    }

    /** Each judgment that is not of a measure, once, whatever the whole score counts. */
    ScoreMatrix judgments() {
        return judgments;
    }

    /** That of one criterion, or of the whole score. */
    ScoreMatrix of(@Nullable String criterion) {
        return criterion == null ? whole : requireNonNull(criteria.get(criterion));
    }

    /** The arms on one criterion, or on the whole score, up to the end of a stage. */
    ComparableArms comparableArms(@Nullable String criterion, int stage, double level) {
        return of(criterion).upTo(stage, level).comparableArms(reuseCommand);
    }

    Metrics metrics() {
        // A sample may leave out the only scenario that a criterion applies to.
        List<String> ids = criteria.entrySet().stream()
                .filter(criterion -> criterion.getValue().scenarios() > 0)
                .map(Map.Entry::getKey)
                .toList();
        List<ScoreMatrix> matrices = ids.stream().map(this::of).toList();
        List<List<Comparison>> comparisons = rules.adjustsOverCriteria()
                ? staged.comparisons(matrices, reuseCommand)
                : matrices.stream()
                        .map(matrix -> staged.comparisons(List.of(matrix), reuseCommand)
                                .get(0))
                        .toList();
        List<Metrics.Criterion> byCriterion = new ArrayList<>();
        for (int i = 0; i < ids.size(); i++) {
            String id = ids.get(i);
            ScoreMatrix matrix = requireNonNull(criteria.get(id));
            ClassTally tally = classes.get(id);
            byCriterion.add(new Metrics.Criterion(
                    id,
                    matrix.scored(),
                    staged.scores(matrix),
                    comparisons.get(i),
                    rules.measures().contains(id),
                    tally == null ? List.of() : tally.byArm()));
        }
        List<Metrics.Cluster> byCluster = new ArrayList<>();
        clusters.forEach((name, cluster) -> {
            if (cluster.matrix().scenarios() > 0) {
                byCluster.add(new Metrics.Cluster(name, cluster.matrix().scenarios(), staged.scores(cluster.matrix())));
            }
        });
        return new Metrics(List.copyOf(byCriterion), List.copyOf(byCluster));
    }
}
