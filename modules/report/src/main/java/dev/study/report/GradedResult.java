package dev.study.report;

import dev.study.core.StudyException;
import dev.study.core.result.Manifest;
import dev.study.core.result.Result;
import dev.study.core.result.Stages;
import dev.study.grading.Grading;
import dev.study.grading.Verdict;
import dev.study.report.internal.stats.ArmDifference;
import dev.study.spi.Node;
import dev.study.spi.internal.Text;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One of two graded results that are being compared. It needs no open result. */
record GradedResult(Manifest manifest, Reference reference, Grading grading, ScenarioIndex scenarios, Stages stages) {
    /** One criterion on one scenario. */
    record Place(int scenario, String criterion) {}

    /** An arm's judgments at one place, or at several that count as one, over the repetitions. */
    static final class Sum {
        /** The goal that its first judgment belongs to. */
        final @Nullable String goal;

        /** By repetition. */
        private final List<Verdict> verdicts = new ArrayList<>(1);

        /** Of the decided judgments: the score as a share of its scale, and else 1 or 0. */
        double earned;

        /** Whether some judgment has a score. */
        boolean scored;

        private Sum(@Nullable String goal) {
            this.goal = goal;
        }

        /** In each repetition, the verdict on both together. */
        Sum and(Sum other) {
            var both = new Sum(goal);
            for (int i = 0; i < total(); i++) {
                both.verdicts.add(verdicts.get(i).and(other.verdicts.get(i)));
            }
            both.earned = both.achieved();
            return both;
        }

        int total() {
            return verdicts.size();
        }

        int achieved() {
            return Collections.frequency(verdicts, Verdict.ACHIEVED);
        }

        int unknown() {
            return Collections.frequency(verdicts, Verdict.UNKNOWN);
        }

        Changes.Counts counts() {
            return new Changes.Counts(achieved(), Collections.frequency(verdicts, Verdict.UNSUCCESSFUL), unknown());
        }
    }

    static GradedResult of(Result result, Grading grading) {
        return new GradedResult(
                result.manifest(),
                new Reference(result.id(), result.path().toString(), grading.id()),
                grading,
                new ScenarioIndex(result.manifest().definition(), result::scenario),
                result.stages());
    }

    List<String> arms() {
        return manifest.definition().arms().stream().map(Manifest.Arm::name).toList();
    }

    int lastStage(String arm) {
        return stages.lastStage(arms().indexOf(arm) + 1);
    }

    /** That of an arm's score. */
    double level(String arm) {
        return ArmDifference.levelAt(stages, lastStage(arm));
    }

    void requireArm(String arm) {
        if (!arms().contains(arm)) {
            throw StudyException.config(
                    reference.path() + " has no arm " + Text.quote(arm) + "\n  fix: " + Node.suggest(arm, arms()));
        }
    }

    /** What pairing needs of a judgment. */
    record Mark(
            int scenario, String criterion, @Nullable String goal, Verdict verdict, double earned, boolean scored) {}

    /** Each arm's, from one reading of the grading. */
    Map<String, List<Mark>> marks() {
        List<String> arms = arms();
        Map<String, List<Mark>> marks = new HashMap<>();
        Map<String, String> names = new HashMap<>();
        ReportingRules rules = ReportingRules.of(grading);
        grading.forEach(judgment -> marks.computeIfAbsent(
                        arms.get(judgment.trial().arm() - 1), arm -> new ArrayList<>())
                .add(new Mark(
                        judgment.trial().scenario(),
                        names.computeIfAbsent(judgment.criterion(), name -> name),
                        judgment.goal() == null ? null : names.computeIfAbsent(judgment.goal(), name -> name),
                        judgment.verdict(),
                        ScoredOutcome.withScore(judgment).share(rules.range(judgment.criterion())),
                        judgment.score() != null)));
        return marks;
    }

    /** In the order of the scenarios, and then of the criteria. */
    static Map<Place, Sum> sums(List<Mark> ofArm) {
        Map<Place, Sum> sums = new LinkedHashMap<>();
        for (Mark mark : ofArm) {
            Sum sum = sums.computeIfAbsent(new Place(mark.scenario(), mark.criterion()), place -> new Sum(mark.goal()));
            sum.verdicts.add(mark.verdict());
            sum.earned += mark.earned();
            sum.scored |= mark.scored();
        }
        return sums;
    }
}
