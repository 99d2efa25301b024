package dev.study.report.internal;

import static java.util.Objects.requireNonNull;

import dev.study.core.internal.io.ShellQuoting;
import dev.study.report.Agreement;
import dev.study.report.Judged;
import dev.study.report.Report;
import dev.study.report.internal.DocumentSection.Note;
import dev.study.spi.internal.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The parts of a report for people that say how far a model's labels can be trusted. */
final class JudgeSections {
    private JudgeSections() {}

    static DocumentSection agreement(Report report) {
        DocumentTable table = DocumentTable.of(report.agreement())
                .text("arm", Agreement::arm)
                .count("items", Agreement::items)
                .countIfAny("unknown", Agreement::unknown)
                .figure("agreement", row -> percent(row.agreement()))
                .figure("kappa", row -> row.kappa() == null ? "-" : String.format(Locale.ROOT, "%.2f", row.kappa()))
                .figure("sensitivity", row -> percent(row.sensitivity()))
                .figure("specificity", row -> percent(row.specificity()))
                .build();
        List<Note> notes = new ArrayList<>();
        String draw =
                "study label " + ShellQuoting.path(report.path()) + " --grading " + report.grading() + " --sample ";
        List<Judged> resting = resting(report);
        List<Judged> unchecked =
                resting.stream().filter(arm -> arm.checked() == 0).toList();
        // No more than the packet is sure to hold.
        long size = Math.min(
                100L * resting.size(),
                resting.stream()
                        .mapToLong(arm -> arm.unchecked() + arm.checked())
                        .sum());
        if (!unchecked.isEmpty()) {
            notes.add(new Note(
                    "A model's labels decide %s of %s, and no person has checked any. The intervals leave out its error. To measure it:"
                            .formatted(
                                    Text.count(
                                            unchecked.stream()
                                                    .mapToLong(Judged::unchecked)
                                                    .sum(),
                                            "judgment"),
                                    ReportHeadlines.list(
                                            unchecked.stream().map(Judged::arm).toList(), "and")),
                    draw + size));
        }
        if (resting.stream().anyMatch(arm -> arm.checked() > 0 && !arm.randomSample())) {
            notes.add(new Note("The human labels are not a random sample, so there is no corrected score, and agreement"
                    + " on the other items may differ. Label the rest of a sample that was drawn, or draw one with study label --sample, from a grading"
                    + " without these labels."));
        }
        return new DocumentSection("The model's labels against people's", table, notes);
    }

    /** The arms with a judgment that a model's label alone decides. */
    static List<Judged> resting(Report report) {
        return report.judged().stream().filter(arm -> arm.unchecked() > 0).toList();
    }

    static DocumentSection corrected(Report report) {
        List<Judged> rows =
                resting(report).stream().filter(arm -> arm.corrected() != null).toList();
        Function<Judged, Judged.Corrected> score = arm -> requireNonNull(arm.corrected());
        DocumentTable table = DocumentTable.of(rows)
                .text("arm", Judged::arm)
                .figure("score", score.andThen(found -> NumberText.percents(found.lower(), found.upper())))
                .figure(
                        report.scores().get(0).level() == null ? "95% interval" : "interval",
                        score.andThen(found -> NumberText.percents(
                                found.interval().low(), found.interval().high())))
                .count("human labels", Judged::checked)
                .build();
        return new DocumentSection(
                "Scores corrected for the judge's error",
                table,
                rows.isEmpty()
                        ? List.of()
                        : List.of(new Note("These estimate what people would have scored"
                                + (ScoreSections.joinsJudgments(report) ? ", counting judgments and not goals" : "")
                                + ". Comparisons and gates use the labels as they stand.")));
    }

    private static String percent(@Nullable Double share) {
        return share == null ? "-" : NumberText.percent(share);
    }
}
