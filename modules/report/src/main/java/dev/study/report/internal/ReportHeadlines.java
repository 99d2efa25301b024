package dev.study.report.internal;

import dev.study.core.Role;
import dev.study.grading.Scale;
import dev.study.report.Comparison;
import dev.study.report.Consumption;
import dev.study.report.Judged;
import dev.study.report.Report;
import dev.study.report.Score;
import dev.study.report.internal.stats.ArmDifference;
import dev.study.spi.internal.Text;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.DoubleFunction;

/** The sentences that a report for people opens and ends with. They claim only what the comparisons found. */
final class ReportHeadlines {
    private static final String DESPITE_UNKNOWNS = ", however the unknowns turn out";

    private final Report report;
    private final List<Score> scores;
    private final long unknown;
    private final boolean allUnknown;

    /** The highest sure score first. */
    private final List<Score> ranked;

    ReportHeadlines(Report report) {
        this.report = report;
        this.scores = report.scores();
        this.unknown = scores.stream().mapToLong(Score::unknown).sum();
        this.allUnknown = scores.stream().allMatch(score -> score.unknown() == score.total());
        this.ranked = scores.stream()
                .sorted(Comparator.comparingDouble(Score::lower).reversed())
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
        String scenarios = Text.count(report.provenance().scenarios(), "scenario");
        String on = (report.provenance().limit() == null ? "On " : "On a sample of ")
                + scenarios
                + (report.measure() == null ? "" : ", by " + report.measure());
        Score top = ranked.get(0);
        if (scores.size() == 1) {
            return "%s, %s scored %s".formatted(on, top.arm(), score(top));
        }
        Score next = ranked.get(1);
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
            return "%s, neither arm is shown to be better: %s scored %s and %s scored %s"
                    .formatted(on, first.arm(), score(first), second.arm(), score(second));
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
            return "on scenarios like these, expect %s to score %s (95%% interval%s)."
                    .formatted(
                            top.arm(),
                            NumberText.scores(
                                    top.scale(),
                                    top.interval().low(),
                                    top.interval().high()),
                            unknown > 0 ? ", widened by " + Text.count(unknown, "unknown") : "");
        }
        if (scores.size() == 2) {
            Comparison only = report.comparisons().get(0);
            return verdict(only, Text.count(unknown, "unknown"));
        }
        long decided = report.comparisons().stream()
                .filter(comparison -> comparison.verdict() != Comparison.Verdict.UNDECIDED)
                .count();
        String tally = "%s of the %s comparisons %s a winner."
                .formatted(
                        decided == 0 ? "none" : NumberText.count(decided),
                        NumberText.count(report.comparisons().size()),
                        decided <= 1 ? "has" : "have");
        return rivals().isEmpty()
                ? top.arm() + " is the best of the " + scores.size() + " arms" + despiteUnknowns() + "."
                : "the best arm is undecided; " + tally;
    }

    /** {@code unknowns} names them, should they be in the way. */
    static String verdict(Comparison comparison, String unknowns) {
        Comparison.Settle settle = comparison.settle();
        if (settle == null) {
            boolean better = comparison.verdict() == Comparison.Verdict.BETTER;
            double low = Math.abs(comparison.interval().low());
            double high = Math.abs(comparison.interval().high());
            Scale scale = comparison.scale();
            DoubleFunction<String> size =
                    gap -> scale == null ? NumberText.hundredths(gap) : NumberText.units(scale, gap);
            return "%s is better than %s, by %s to %s%s (95%% interval)%s."
                    .formatted(
                            better ? comparison.arm() : comparison.baseline(),
                            better ? comparison.baseline() : comparison.arm(),
                            size.apply(Math.min(low, high)),
                            size.apply(Math.max(low, high)),
                            scale == null ? " points" : "",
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
        if (excludesZero == (comparison.adjusted() < ArmDifference.LEVEL)) {
            return Optional.empty();
        }
        String p = nameOfP + " is " + NumberText.p(comparison.adjusted());
        return Optional.of(
                excludesZero
                        ? "the interval excludes 0, but " + p + " and a winner also needs it below 0.05"
                        : p + ", but a winner also needs an interval that excludes 0");
    }

    private String despiteUnknowns() {
        return unknown > 0 ? DESPITE_UNKNOWNS : "";
    }

    /** The arms that the top one is not shown to beat. */
    private List<String> rivals() {
        String top = ranked.get(0).arm();
        List<String> rivals = new ArrayList<>();
        for (Comparison comparison : report.comparisons()) {
            if (comparison.arm().equals(top) && comparison.verdict() != Comparison.Verdict.BETTER) {
                rivals.add(comparison.baseline());
            } else if (comparison.baseline().equals(top) && comparison.verdict() != Comparison.Verdict.WORSE) {
                rivals.add(comparison.arm());
            }
        }
        return rivals;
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
