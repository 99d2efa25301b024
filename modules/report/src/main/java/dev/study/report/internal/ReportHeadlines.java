package dev.study.report.internal;

import static java.util.Objects.requireNonNullElse;

import dev.study.core.Role;
import dev.study.grading.Scale;
import dev.study.report.Comparison;
import dev.study.report.Consumption;
import dev.study.report.Judged;
import dev.study.report.Rank;
import dev.study.report.Report;
import dev.study.report.Score;
import dev.study.report.internal.stats.ArmDifference;
import dev.study.spi.internal.Text;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.DoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The sentences that a report for people opens and ends with. They claim only what the comparisons found. */
final class ReportHeadlines {
    private static final String DESPITE_UNKNOWNS = ", however the unknowns turn out";

    private final Report report;
    private final List<Score> scores;
    private final long unknown;
    private final boolean allUnknown;

    /** In the order of the ranking. */
    private final List<Score> ranked;

    ReportHeadlines(Report report) {
        this.report = report;
        this.scores = report.scores();
        this.unknown = scores.stream().mapToLong(Score::unknown).sum();
        this.allUnknown = scores.stream().allMatch(score -> score.unknown() == score.total());
        List<String> order = report.ranking().stream().map(Rank::arm).toList();
        this.ranked = scores.stream()
                .sorted(Comparator.comparingInt(score -> order.indexOf(score.arm())))
                .toList();
    }

    String lead() {
        var lead = new StringJoiner("; ", "", ".").add(finding());
        long critical = scores.stream().mapToLong(Score::critical).sum();
        if (critical > 0) {
            List<String> arms = scores.stream()
                    .filter(score -> score.critical() > 0)
                    .map(Score::arm)
                    .toList();
            lead.add(list(arms, "and") + " missed a critical criterion " + Text.count(critical, "time"));
        }
        capped().ifPresent(lead::add);
        judged().ifPresent(lead::add);
        return lead.toString();
    }

    private Optional<String> capped() {
        List<Consumption> arms = report.usage().stream()
                .filter(row -> !row.grading() && row.role() != Role.USER)
                .toList();
        long capped = arms.stream().mapToLong(Consumption::capped).sum();
        long graded = arms.stream().mapToLong(Consumption::cappedGraded).sum();
        if (capped == 0) {
            return Optional.empty();
        }
        String how = graded == 0
                ? ""
                : (graded == capped ? " and" : ", " + NumberText.count(graded) + " of them")
                        + (graded == 1 ? " graded as it was" : " graded as they were");
        List<String> settings = arms.stream()
                .flatMap(row -> row.cappedBy().stream())
                .distinct()
                .map(setting -> setting.startsWith("room.") ? setting : "the arm's own " + setting)
                .toList();
        return Optional.of(NumberText.count(capped) + (capped == 1 ? " reply was" : " replies were")
                + " cut off at the output cap" + how + " (raise " + list(settings, "and") + ")");
    }

    private Optional<String> judged() {
        List<Judged> resting = JudgeSections.resting(report);
        if (resting.isEmpty()) {
            return Optional.empty();
        }
        String check = resting.stream().allMatch(arm -> arm.corrected() != null)
                ? ", whose error is corrected for below"
                : resting.stream().allMatch(arm -> arm.checked() == 0)
                        ? " that no person has checked"
                        : " whose error has not been measured on a random sample";
        return Optional.of("this rests on a model judge" + check);
    }

    private String finding() {
        if (allUnknown) {
            String counted = ScoreSections.joinsJudgments(report) ? "goal" : "judgment";
            return "There is no score yet: "
                    + (unknown == 1 ? "the only " + counted + " is" : "all " + Text.count(unknown, counted) + " are")
                    + " unknown";
        }
        int all = report.provenance().scenarios();
        int most = scores.stream()
                .mapToInt(score -> requireNonNullElse(score.scenarios(), all))
                .max()
                .orElse(all);
        boolean alike = scores.stream().map(Score::scenarios).distinct().count() == 1;
        String scenarios = Text.count(all, "scenario");
        String on = (alike ? "On " : "On up to ")
                + (most < all ? NumberText.count(most) + " of " : "")
                + (report.provenance().limit() == null ? "" : "a sample of ")
                + scenarios
                + (report.measure() == null ? "" : ", by " + report.measure());
        Score top = ranked.get(0);
        if (scores.size() == 1) {
            return "%s, %s scored %s".formatted(on, top.arm(), score(top));
        }
        Score next = ranked.get(1);
        if (rivals().isEmpty() && !Objects.equals(top.scenarios(), next.scenarios())) {
            return "%s, %s did best, scoring %s".formatted(on, top.arm(), score(top));
        }
        if (rivals().isEmpty()) {
            return scores.size() == 2
                    ? "%s, %s did better than %s, scoring %s against %s"
                            .formatted(on, top.arm(), next.arm(), score(top), score(next))
                    : "%s, %s did better than each of the other %d arms, scoring %s against %s for the next, %s"
                            .formatted(on, top.arm(), scores.size() - 1, score(top), score(next), next.arm());
        }
        if (scores.size() == 2) {
            Score first = scores.get(0);
            Score second = scores.get(1);
            String found = report.comparisons().get(0).verdict() == Comparison.Verdict.EQUIVALENT
                    ? "the arms are equivalent"
                    : "neither arm is shown to be better";
            return "%s, %s: %s scored %s and %s scored %s"
                    .formatted(on, found, first.arm(), score(first), second.arm(), score(second));
        }
        return "%s, none of the %d arms is shown to be the best: %s scored %s, but is not shown to be better than %s"
                .formatted(on, scores.size(), top.arm(), score(top), list(rivals(), "or"));
    }

    String verdict() {
        if (allUnknown) {
            return "none until the unknowns are decided.";
        }
        Score top = ranked.get(0);
        if (scores.size() == 1) {
            return "on scenarios like these, expect %s to score %s (%s interval%s)."
                    .formatted(
                            top.arm(),
                            NumberText.scores(
                                    top.scale(),
                                    top.interval().low(),
                                    top.interval().high()),
                            NumberText.confidence(top.level()),
                            unknown > 0 ? ", widened by " + Text.count(unknown, "unknown") : "");
        }
        if (scores.size() == 2) {
            Comparison only = report.comparisons().get(0);
            return verdict(only, Text.count(unknown, "unknown"));
        }
        long decided = report.comparisons().stream()
                .filter(comparison -> comparison.verdict().hasWinner())
                .count();
        String tally = "%s of the %s comparisons %s a winner."
                .formatted(
                        decided == 0 ? "none" : NumberText.count(decided),
                        NumberText.count(report.comparisons().size()),
                        decided <= 1 ? "has" : "have");
        Set<String> equivalents = report.comparisons().stream()
                .filter(pair -> pair.verdict() == Comparison.Verdict.EQUIVALENT
                        && (pair.arm().equals(top.arm()) || pair.baseline().equals(top.arm())))
                .flatMap(pair -> Stream.of(pair.baseline(), pair.arm()))
                .collect(Collectors.toSet());
        if (!rivals().isEmpty() && equivalents.containsAll(rivals())) {
            return top.arm() + " is equivalent to " + list(rivals(), "and") + ", within the margin; " + tally;
        }
        return rivals().isEmpty()
                ? top.arm() + " is the best of the " + scores.size() + " arms" + despiteUnknowns() + "."
                : "the best arm is undecided; " + tally;
    }

    /** {@code unknowns} names them, should they be in the way. */
    static String verdict(Comparison comparison, String unknowns) {
        if (comparison.verdict() == Comparison.Verdict.EQUIVALENT) {
            return "%s and %s are equivalent: their gap is %s%s (%s interval), within the margin."
                    .formatted(
                            comparison.arm(),
                            comparison.baseline(),
                            NumberText.gaps(
                                    comparison.scale(),
                                    comparison.interval().low(),
                                    comparison.interval().high()),
                            comparison.scale() == null ? " points" : "",
                            NumberText.confidence(comparison.level()));
        }
        Comparison.Settle settle = comparison.settle();
        if (settle == null) {
            boolean better = comparison.verdict() == Comparison.Verdict.BETTER;
            double low = Math.abs(comparison.interval().low());
            double high = Math.abs(comparison.interval().high());
            Scale scale = comparison.scale();
            DoubleFunction<String> size =
                    gap -> scale == null ? NumberText.hundredths(gap) : NumberText.units(scale, gap);
            return "%s is better than %s, by %s to %s%s (%s interval)%s."
                    .formatted(
                            better ? comparison.arm() : comparison.baseline(),
                            better ? comparison.baseline() : comparison.arm(),
                            size.apply(Math.min(low, high)),
                            size.apply(Math.max(low, high)),
                            scale == null ? " points" : "",
                            NumberText.confidence(comparison.level()),
                            comparison.lower() == comparison.upper() ? "" : DESPITE_UNKNOWNS);
        }
        String undecided =
                "undecided" + nearMiss(comparison, "p").map(why -> ": " + why).orElse("");
        if (settle.unknowns()) {
            return undecided + ", with " + unknowns + " in the way.";
        }
        Long needed = settle.scenarios();
        return needed == null
                ? "undecided; no gap was seen, which does not show that the arms are equal."
                : undecided + "; about " + Text.count(needed, "scenario") + " in all would settle a gap of this size.";
    }

    /** Why a comparison that passes one of the two tests of a winner is undecided. */
    static Optional<String> nearMiss(Comparison comparison, String nameOfP) {
        boolean excludesZero =
                comparison.interval().low() > 0 || comparison.interval().high() < 0;
        double level = requireNonNullElse(comparison.level(), ArmDifference.LEVEL);
        if (comparison.settle() == null || excludesZero == (comparison.adjusted() < level)) {
            return Optional.empty();
        }
        String p = nameOfP + " is " + NumberText.p(comparison.adjusted());
        return Optional.of(
                excludesZero
                        ? "the interval excludes 0, but " + p + " and a winner also needs it below "
                                + BigDecimal.valueOf(level)
                                        .round(new MathContext(2))
                                        .toPlainString()
                        : p + ", but a winner also needs an interval that excludes 0");
    }

    private String despiteUnknowns() {
        return unknown > 0 ? DESPITE_UNKNOWNS : "";
    }

    /** The arms that the top one is not shown to beat. */
    private List<String> rivals() {
        Set<String> open = report.ranking().stream()
                .skip(1)
                .filter(rank -> !rank.behind())
                .map(Rank::arm)
                .collect(Collectors.toSet());
        return scores.stream().map(Score::arm).filter(open::contains).toList();
    }

    private static String score(Score score) {
        String figure = NumberText.scores(score.scale(), score.lower(), score.upper());
        return score.unknown() == 0
                ? figure
                : "%s (%s of %s unknown)"
                        .formatted(figure, NumberText.count(score.unknown()), NumberText.count(score.total()));
    }

    static String list(List<String> arms, String conjunction) {
        int last = arms.size() - 1;
        if (last == 0) {
            return arms.get(0);
        }
        return last > 3
                ? String.join(", ", arms.subList(0, 3)) + " " + conjunction + " " + (last - 2) + " others"
                : String.join(", ", arms.subList(0, last)) + " " + conjunction + " " + arms.get(last);
    }
}
