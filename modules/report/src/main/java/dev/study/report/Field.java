package dev.study.report;

import dev.study.report.internal.stats.Contrast;
import dev.study.report.internal.stats.Pair;
import dev.study.report.internal.stats.Readings;
import dev.study.report.internal.stats.Sample;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Arms that were marked on the same scenarios, ready to be compared. */
record Field(List<Entrant> arms, int scenarios) {
    /** {@code reuseCommand} fills in some of the arm's unknowns; null when running again fills in none. */
    record Entrant(String name, Readings readings, @Nullable String reuseCommand) {}

    /** One for every pair, the earlier arm as the baseline. */
    List<Comparison> comparisons() {
        List<Pair> pairs = Pair.all(arms.stream().map(Entrant::readings).toList());
        return pairs.stream().map(pair -> comparison(pair, pairs.size())).toList();
    }

    /** The comparisons of each field, adjusted for those of all. */
    static List<List<Comparison>> asOneFamily(List<Field> fields) {
        List<List<Pair>> pairs = fields.stream()
                .map(field ->
                        Pair.all(field.arms.stream().map(Entrant::readings).toList()))
                .toList();
        List<Pair> family = Pair.adjusted(pairs.stream().flatMap(List::stream).toList());
        List<List<Comparison>> comparisons = new ArrayList<>();
        int from = 0;
        for (int i = 0; i < fields.size(); i++) {
            Field field = fields.get(i);
            int to = from + pairs.get(i).size();
            comparisons.add(family.subList(from, to).stream()
                    .map(pair -> field.comparison(pair, family.size()))
                    .toList());
            from = to;
        }
        return comparisons;
    }

    /** The same arms, with these two in front. */
    Field ledBy(String first, String second) {
        return new Field(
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
        List<Readings> worst =
                new ArrayList<>(arms.stream().map(Entrant::readings).toList());
        Readings other = worst.get(0);
        Readings own = worst.get(1);
        worst.set(0, new Readings(other.high(), other.high()));
        worst.set(1, new Readings(own.low(), own.low()));
        return own.blank() || other.blank() || Pair.all(worst).get(0).winner() < 0;
    }

    /** Whether some scenarios share a cluster. */
    boolean clustered() {
        return arms.get(0).readings().low().units() < scenarios;
    }

    /** Whether there are so few units that not even the loss of all would make the second arm worse. */
    boolean tooFewToShowALoss() {
        List<Readings> total =
                new ArrayList<>(arms.stream().map(Entrant::readings).toList());
        Sample all = total.get(0).low().uniform(true);
        Sample none = all.uniform(false);
        total.set(0, new Readings(all, all));
        total.set(1, new Readings(none, none));
        return Pair.all(total).get(0).winner() == 0;
    }

    private Comparison comparison(Pair pair, int pairs) {
        Contrast contrast = pair.contrast();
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

    private Comparison.Settle settle(Pair pair, int pairs) {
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
