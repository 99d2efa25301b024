package dev.study.report.internal;

import dev.study.grading.Gate;
import dev.study.report.Comparison;
import dev.study.report.GateResult;
import dev.study.report.GateResult.Outcome;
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
        String hundredths = gate.figure().movePointRight(2).stripTrailingZeros().toPlainString();
        String condition = switch (gate.kind()) {
            case AT_LEAST -> "scores at least " + hundredths + "%";
            case NO_REGRESSION_FROM -> "shows no regression from " + gate.against();
            case NOT_WORSE_THAN -> "is not worse than " + gate.against() + ", within " + hundredths + " points";
            case CRITICAL ->
                gate.figure().signum() == 0
                        ? "has no critical miss"
                        : "misses critical criteria at most "
                                + Text.count(gate.figure().longValue(), "time");
        };
        return gate.arm() + " " + condition + (gate.criterion() == null ? "" : " on " + gate.criterion());
    }

    public static String found(GateResult result) {
        if (result.lower() == null || result.upper() == null) {
            return result.gate().against() == null ? "no judgment to go by" : "nothing to compare";
        }
        double lower = result.lower();
        double upper = result.upper();
        boolean open = result.outcome() == Outcome.UNDECIDED;
        Comparison comparison = result.comparison();
        if (comparison == null) {
            String figures = result.gate().kind() == Gate.Kind.CRITICAL
                    ? NumberText.count((long) lower) + (lower == upper ? "" : " to " + NumberText.count((long) upper))
                            + " missed"
                    : beside(result.gate(), lower) + (lower == upper ? "" : " to " + beside(result.gate(), upper));
            return figures + (open ? "; the unknowns decide" : "");
        }
        String gap = "gap %s, 95%% interval %s"
                .formatted(
                        NumberText.points(lower, upper),
                        NumberText.points(
                                comparison.interval().low(),
                                comparison.interval().high()));
        if (result.gate().kind() == Gate.Kind.NOT_WORSE_THAN) {
            return gap + (open ? "; it spans the margin" : "");
        }
        String doubt = lower == upper
                ? "; too few clusters or scenarios to prove a regression"
                : "; unknowns could hide a regression";
        return gap + (open ? doubt : ", p " + NumberText.p(comparison.adjusted()));
    }

    /** A score, with more digits where rounding would take it to the gate's figure or past it. */
    private static String beside(Gate gate, double score) {
        double figure = gate.figure().doubleValue();
        return score != figure && Math.abs(score - figure) < 0.001
                ? BigDecimal.valueOf(score)
                                .movePointRight(2)
                                .round(new MathContext(8))
                                .stripTrailingZeros()
                                .toPlainString()
                        + "%"
                : NumberText.percent(score);
    }
}
