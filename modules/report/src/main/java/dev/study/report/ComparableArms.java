package dev.study.report;

import dev.study.grading.Scale;
import dev.study.report.internal.stats.ArmDifference;
import dev.study.report.internal.stats.ArmPair;
import dev.study.report.internal.stats.NumericRange;
import dev.study.report.internal.stats.ScoreBounds;
import dev.study.report.internal.stats.WeightedSample;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Arms that were scored on the same scenarios, ready to be compared. {@code scale} is null for shares. Two are equivalent when their interval lies within {@code margin}, so never when that is 0. */
record ComparableArms(
        List<ScoredArm> arms, int scenarios, @Nullable Scale scale, double margin, boolean everyPair) {

    ComparableArms(List<ScoredArm> arms, int scenarios, @Nullable Scale scale) {
        this(arms, scenarios, scale, 0, false);
    }

    /** {@code reuseCommand} fills in some of the arm's unknowns; null when running again fills in none. */
    record ScoredArm(
            String name, ScoreBounds readings, @Nullable String reuseCommand) {}

    /** One for every pair, the earlier arm as the baseline. */
    List<Comparison> comparisons() {
        List<ArmPair> pairs =
                ArmPair.all(arms.stream().map(ScoredArm::readings).toList(), testsEveryPairAmong(pairs()));
        return pairs.stream().map(pair -> comparison(pair, pairs())).toList();
    }

    private boolean testsEveryPairAmong(int family) {
        return everyPair || family <= ArmPair.MOST_IN_A_WHOLE_FAMILY;
    }

    /** {@code comparisons} are these arms' own. */
    List<Rank> ranking(List<Comparison> comparisons) {
        List<ScoredArm> ranked = ArmPair.bestFirst(
                        arms.stream().map(ScoredArm::readings).toList())
                .stream()
                .map(arms::get)
                .toList();
        String best = ranked.get(0).name();
        Set<String> behind = new HashSet<>();
        for (Comparison pair : comparisons) {
            if (pair.verdict() == Comparison.Verdict.BETTER && pair.arm().equals(best)) {
                behind.add(pair.baseline());
            } else if (pair.verdict() == Comparison.Verdict.WORSE
                    && pair.baseline().equals(best)) {
                behind.add(pair.arm());
            }
        }
        List<Rank> ranking = new ArrayList<>();
        for (int i = 0; i < ranked.size(); i++) {
            ScoredArm arm = ranked.get(i);
            boolean level = i > 0
                    && arm.readings().low().mean()
                            == ranked.get(i - 1).readings().low().mean();
            ranking.add(new Rank(level ? ranking.get(i - 1).rank() : i + 1, arm.name(), behind.contains(arm.name())));
        }
        return List.copyOf(ranking);
    }

    /** The comparisons of each field, adjusted for those of all. */
    static List<List<Comparison>> asOneFamily(List<ComparableArms> comparables) {
        return asOneFamily(
                comparables,
                comparables.stream().mapToInt(ComparableArms::pairs).sum());
    }

    /** The same in a family of {@code size} pairs. */
    static List<List<Comparison>> asOneFamily(List<ComparableArms> comparables, int size) {
        List<List<ArmPair>> pairs = comparables.stream()
                .map(comparable -> ArmPair.all(
                        comparable.arms.stream().map(ScoredArm::readings).toList(),
                        comparable.testsEveryPairAmong(size)))
                .toList();
        List<ArmPair> family =
                ArmPair.adjusted(pairs.stream().flatMap(List::stream).toList(), size);
        List<List<Comparison>> comparisons = new ArrayList<>();
        int from = 0;
        for (int i = 0; i < comparables.size(); i++) {
            ComparableArms comparable = comparables.get(i);
            int to = from + pairs.get(i).size();
            comparisons.add(family.subList(from, to).stream()
                    .map(pair -> comparable.comparison(pair, size))
                    .toList());
            from = to;
        }
        return comparisons;
    }

    ComparableArms equivalentWithin(double other) {
        return new ComparableArms(arms, scenarios, scale, other, everyPair);
    }

    /** Only the arms at these positions. */
    ComparableArms only(int... positions) {
        return new ComparableArms(
                IntStream.of(positions).mapToObj(arms::get).toList(), scenarios, scale, margin, everyPair);
    }

    /** The same arms, with these two in front. */
    ComparableArms ledBy(String first, String second) {
        return new ComparableArms(
                arms.stream()
                        .sorted(Comparator.comparingInt(
                                arm -> arm.name().equals(first) ? 0 : arm.name().equals(second) ? 1 : 2))
                        .toList(),
                scenarios,
                scale,
                0,
                everyPair);
    }

    /** The same arms, judged as if a difference not yet seen could be as wide as the scale. */
    ComparableArms atFullWidth() {
        return atFullWidth(level());
    }

    /** The same, at another level. */
    ComparableArms atFullWidth(double level) {
        return new ComparableArms(
                arms.stream()
                        .map(arm -> new ScoredArm(
                                arm.name(),
                                new ScoreBounds(
                                        arm.readings().low(), arm.readings().high(), false, level),
                                arm.reuseCommand()))
                        .toList(),
                scenarios,
                scale,
                0,
                everyPair);
    }

    /** The second arm less the first, in shares of the scale. */
    ArmDifference leadingDifference() {
        return new ArmDifference(arms.get(0).readings(), arms.get(1).readings());
    }

    private double level() {
        return arms.get(0).readings().level();
    }

    int pairs() {
        return arms.size() * (arms.size() - 1) / 2;
    }

    double width() {
        return scale == null ? 1 : scale.width();
    }

    /** About how many scenarios it takes before the loss of all would make the second arm worse. */
    long scenariosToShowALoss() {
        double units = Math.ceil(Math.log(2 * pairs() / level()) / Math.log(2));
        return Math.max(scenarios + 1L, (long)
                Math.ceil(scenarios * units / arms.get(0).readings().low().effectiveCount()));
    }

    /** That unknowns are in the way of two arms, by position. */
    Comparison.Settle byUnknowns(int baseline, int arm) {
        String command = arms.get(arm).reuseCommand();
        return new Comparison.Settle(
                true, null, command != null ? command : arms.get(baseline).reuseCommand());
    }

    static Comparison.Settle byScenarios(OptionalLong needed) {
        return new Comparison.Settle(false, needed.isPresent() ? needed.getAsLong() : null, null);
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
        worst.set(0, new ScoreBounds(other.high(), other.high(), other.rescaled(), level()));
        worst.set(1, new ScoreBounds(own.low(), own.low(), own.rescaled(), level()));
        return own.blank()
                || other.blank()
                || ArmPair.all(worst, testsEveryPairAmong(pairs())).get(0).winner() < 0;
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
        total.set(0, new ScoreBounds(all, all, false, level()));
        total.set(1, new ScoreBounds(none, none, false, level()));
        return ArmPair.all(total, testsEveryPairAmong(pairs())).get(0).winner() == 0;
    }

    /** Of the second arm against the first, with nothing to adjust for. */
    Comparison.Verdict verdict() {
        return verdict(ArmPair.of(0, 1, arms.get(0).readings(), arms.get(1).readings()));
    }

    private Comparison.Verdict verdict(ArmPair pair) {
        if (margin > 0) {
            NumericRange gap = only(pair.baseline(), pair.arm())
                    .atFullWidth()
                    .leadingDifference()
                    .interval();
            if (Math.max(-gap.low(), gap.high()) * width() < margin) {
                return Comparison.Verdict.EQUIVALENT;
            }
        }
        return switch (pair.winner()) {
            case 1 -> Comparison.Verdict.BETTER;
            case -1 -> Comparison.Verdict.WORSE;
            default -> Comparison.Verdict.UNDECIDED;
        };
    }

    private Comparison comparison(ArmPair pair, int pairs) {
        ArmDifference contrast = pair.contrast();
        Comparison.Verdict verdict = verdict(pair);
        return new Comparison(
                arms.get(pair.baseline()).name(),
                arms.get(pair.arm()).name(),
                scenarios,
                contrast.gap().low() * width(),
                contrast.gap().high() * width(),
                Interval.of(contrast.interval(), gap -> gap * width()),
                pair.p(),
                pair.adjusted(),
                verdict,
                verdict == Comparison.Verdict.UNDECIDED ? settle(pair, pairs) : null,
                contrast.wins(),
                Math.min(scenarios, arms.get(0).readings().low().units()) - contrast.wins() - contrast.losses(),
                contrast.losses(),
                scale,
                contrast.level() == ArmDifference.LEVEL ? null : contrast.level());
    }

    private Comparison.Settle settle(ArmPair pair, int pairs) {
        return scenarios > 0 && pair.contrast().turnsOnUnknowns(pairs)
                ? byUnknowns(pair.baseline(), pair.arm())
                : byScenarios(pair.contrast().scenariosToSettle(scenarios, pairs));
    }
}
