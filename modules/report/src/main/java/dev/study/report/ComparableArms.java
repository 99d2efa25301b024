package dev.study.report;

import dev.study.report.internal.stats.ArmDifference;
import dev.study.report.internal.stats.ArmPair;
import dev.study.report.internal.stats.ScoreBounds;
import dev.study.report.internal.stats.WeightedSample;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Arms that were scored on the same scenarios, ready to be compared. */
record ComparableArms(List<ScoredArm> arms, int scenarios) {
    /** {@code reuseCommand} fills in some of the arm's unknowns; null when running again fills in none. */
    record ScoredArm(
            String name, ScoreBounds readings, @Nullable String reuseCommand) {}

    /** One for every pair, the earlier arm as the baseline. */
    List<Comparison> comparisons() {
        List<ArmPair> pairs = ArmPair.all(arms.stream().map(ScoredArm::readings).toList());
        return pairs.stream().map(pair -> comparison(pair, pairs.size())).toList();
    }

    /** The comparisons of each field, adjusted for those of all. */
    static List<List<Comparison>> asOneFamily(List<ComparableArms> comparables) {
        List<List<ArmPair>> pairs = comparables.stream()
                .map(comparable -> ArmPair.all(
                        comparable.arms.stream().map(ScoredArm::readings).toList()))
                .toList();
        List<ArmPair> family =
                ArmPair.adjusted(pairs.stream().flatMap(List::stream).toList());
        List<List<Comparison>> comparisons = new ArrayList<>();
        int from = 0;
        for (int i = 0; i < comparables.size(); i++) {
            ComparableArms comparable = comparables.get(i);
            int to = from + pairs.get(i).size();
            comparisons.add(family.subList(from, to).stream()
                    .map(pair -> comparable.comparison(pair, family.size()))
                    .toList());
            from = to;
        }
        return comparisons;
    }

    /** The same arms, with these two in front. */
    ComparableArms ledBy(String first, String second) {
        return new ComparableArms(
                arms.stream()
                        .sorted(Comparator.comparingInt(
                                arm -> arm.name().equals(first) ? 0 : arm.name().equals(second) ? 1 : 2))
                        .toList(),
                scenarios);
    }

    /**
     * Whether the second arm would be worse than the first with their unknowns set against it. An arm of which nothing
     * is known hides anything, however few the scenarios.
     */
    boolean unknownsCouldHideALoss() {
        List<ScoreBounds> worst =
                new ArrayList<>(arms.stream().map(ScoredArm::readings).toList());
        ScoreBounds other = worst.get(0);
        ScoreBounds own = worst.get(1);
        worst.set(0, new ScoreBounds(other.high(), other.high()));
        worst.set(1, new ScoreBounds(own.low(), own.low()));
        return own.blank() || other.blank() || ArmPair.all(worst).get(0).winner() < 0;
    }

    /** Whether some scenarios share a cluster. */
    boolean clustered() {
        return arms.get(0).readings().low().units() < scenarios;
    }

    /** Whether there are so few units that not even the loss of all would make the second arm worse. */
    boolean tooFewToShowALoss() {
        List<ScoreBounds> total =
                new ArrayList<>(arms.stream().map(ScoredArm::readings).toList());
        WeightedSample all = total.get(0).low().uniform(true);
        WeightedSample none = all.uniform(false);
        total.set(0, new ScoreBounds(all, all));
        total.set(1, new ScoreBounds(none, none));
        return ArmPair.all(total).get(0).winner() == 0;
    }

    private Comparison comparison(ArmPair pair, int pairs) {
        ArmDifference contrast = pair.contrast();
        Comparison.Verdict verdict = switch (pair.winner()) {
            case 1 -> Comparison.Verdict.BETTER;
            case -1 -> Comparison.Verdict.WORSE;
            default -> Comparison.Verdict.UNDECIDED;
        };
        return new Comparison(
                arms.get(pair.baseline()).name(),
                arms.get(pair.arm()).name(),
                scenarios,
                contrast.gap().low(),
                contrast.gap().high(),
                Interval.of(contrast.interval()),
                pair.p(),
                pair.adjusted(),
                verdict,
                verdict == Comparison.Verdict.UNDECIDED ? settle(pair, pairs) : null);
    }

    private Comparison.Settle settle(ArmPair pair, int pairs) {
        if (pair.contrast().turnsOnUnknowns(pairs)) {
            String command = arms.get(pair.arm()).reuseCommand();
            return new Comparison.Settle(
                    true,
                    null,
                    command != null ? command : arms.get(pair.baseline()).reuseCommand());
        }
        OptionalLong needed = pair.contrast().scenariosToSettle(scenarios, pairs);
        return new Comparison.Settle(false, needed.isPresent() ? needed.getAsLong() : null, null);
    }
}
