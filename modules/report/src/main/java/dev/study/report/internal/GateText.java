package dev.study.report.internal;

import dev.study.grading.Gate;
import dev.study.grading.Scale;
import dev.study.report.Comparison;
import dev.study.report.GateResult;
import dev.study.report.GateResult.Outcome;
import dev.study.report.Interval;
import dev.study.report.Overlap;
import dev.study.report.Report;
import dev.study.report.internal.DocumentSection.Note;
import dev.study.spi.internal.Text;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.StringJoiner;

/** Gates in words: what each asks, and what was found. */
public final class GateText {
    private GateText() {}

    static DocumentSection section(Report report) {
        DocumentTable table = DocumentTable.of(report.gates().stream()
                        .sorted(Comparator.comparing(GateResult::outcome).reversed())
                        .toList())
                .text("outcome", result -> result.outcome().toString())
                .text("gate", result -> asks(result.gate()))
                .text("found", GateText::found)
                .build();
        List<Note> notes = new ArrayList<>();
        Overlap baseline = report.baseline();
        if (baseline != null) {
            notes.add(new Note("The baseline is " + baseline.before().path() + "."));
            notes.addAll(ChangesDocument.caveats(baseline));
        }
        return new DocumentSection("Gates", table, notes);
    }

    static String summary(List<GateResult> gates) {
        var counts = new StringJoiner(", ", "", ".");
        for (Outcome outcome : List.of(Outcome.FAILED, Outcome.UNDECIDED, Outcome.PASSED)) {
            long count =
                    gates.stream().filter(gate -> gate.outcome() == outcome).count();
            if (count > 0) {
                counts.add(NumberText.count(count) + " " + outcome);
            }
        }
        return counts.toString();
    }

    public static String asks(Gate gate) {
        boolean share = gate.scale() == null;
        String figure =
                gate.figure().movePointRight(share ? 2 : 0).stripTrailingZeros().toPlainString();
        String condition = switch (gate.kind()) {
            case AT_LEAST -> "scores at least " + figure + (share ? "%" : "");
            case NO_REGRESSION_FROM -> "shows no regression from " + gate.against();
            case NOT_WORSE_THAN ->
                "is not worse than " + gate.against() + ", within " + figure + (share ? " points" : "");
            case CRITICAL ->
                gate.figure().signum() == 0
                        ? "has no critical miss"
                        : "misses critical criteria at most "
                                + Text.count(gate.figure().longValue(), "time");
        };
        return gate.arm() + " " + condition + (gate.criterion() == null ? "" : " on " + gate.criterion());
    }

    public static String found(GateResult result) {
        GateResult.Early early = result.early();
        if (early == null) {
            return figures(result);
        }
        Interval interval = early.interval();
        return figures(result)
                + (interval == null
                        ? ""
                        : ", " + NumberText.confidence(early.level()) + " interval "
                                + NumberText.scores(result.gate().scale(), interval.low(), interval.high()))
                + ", on " + Text.count(early.scenarios(), "scenario")
                + (result.outcome() == Outcome.UNDECIDED
                        ? "; a run stopped early, and this gate needs more of its scenarios"
                        : "");
    }

    private static String figures(GateResult result) {
        if (result.lower() == null || result.upper() == null) {
            return result.gate().against() == null ? "no judgment to go by" : "nothing to compare";
        }
        double lower = result.lower();
        double upper = result.upper();
        boolean open = result.outcome() == Outcome.UNDECIDED && result.early() == null;
        Comparison comparison = result.comparison();
        if (comparison == null) {
            String figures = result.gate().kind() == Gate.Kind.CRITICAL
                    ? NumberText.count((long) lower) + (lower == upper ? "" : " to " + NumberText.count((long) upper))
                            + " missed"
                    : beside(result, lower) + (lower == upper ? "" : " to " + beside(result, upper));
            return figures + (open ? "; the unknowns decide" : "");
        }
        String gap = "gap %s, %s interval %s"
                .formatted(
                        NumberText.gaps(result.gate().scale(), lower, upper),
                        NumberText.confidence(comparison.level()),
                        NumberText.gaps(
                                result.gate().scale(),
                                comparison.interval().low(),
                                comparison.interval().high()));
        boolean margin = result.gate().kind() == Gate.Kind.NOT_WORSE_THAN;
        Comparison.Settle settle = result.settle();
        if (settle == null) {
            return gap + (margin ? "" : ", p " + NumberText.p(comparison.adjusted()));
        }
        if (settle.unknowns()) {
            return gap
                    + (margin
                            ? "; it spans the margin, and the unknowns decide"
                            : "; unknowns could hide a regression");
        }
        String doubt = "; too few clusters or scenarios to prove a regression";
        if (margin) {
            doubt = comparison.interval().low() > -result.gate().figure().doubleValue()
                    ? "; a rare large loss could still pass the margin"
                    : "; it spans the margin";
        }
        Long needed = settle.scenarios();
        return gap
                + doubt
                + (needed == null
                        ? "; the gap is on the margin, so more scenarios would not settle this gate"
                        : "; about " + Text.count(needed, "scenario") + " in all would settle this gate");
    }

    /** A score, with more digits where rounding would take it to the gate's figure or past it. */
    private static String beside(GateResult result, double score) {
        double figure = result.gate().figure().doubleValue();
        Scale scale = result.gate().scale();
        if (score == figure || Math.abs(score - figure) >= (scale == null ? 0.001 : 0.002 * scale.width())) {
            return NumberText.scores(scale, score, score);
        }
        return BigDecimal.valueOf(score)
                        .movePointRight(scale == null ? 2 : 0)
                        .round(new MathContext(8))
                        .stripTrailingZeros()
                        .toPlainString()
                + (scale == null ? "%" : "");
    }
}
