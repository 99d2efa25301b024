package dev.study.report.internal;

import dev.study.evaluator.Decision;
import dev.study.report.CalibrationReport;
import dev.study.report.CalibrationReport.Rates;
import dev.study.report.CampaignReport;
import dev.study.report.Measurement;
import dev.study.report.Rate;
import dev.study.spi.internal.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Function;

/** Renders the report of a calibration or a campaign as text for people. */
public final class CalibrationAndCampaignText {
    private record Line(String name, Function<Rates, Rate> rate) {}

    private static final List<Line> LINES = List.of(
            new Line("false passes", Rates::falsePasses),
            new Line("false fails", Rates::falseFails),
            new Line("wrong abstentions", Rates::wrongAbstentions),
            new Line("right abstentions", Rates::rightAbstentions),
            new Line("right verdicts", Rates::rightVerdicts),
            new Line("no verdict", Rates::noVerdict));

    private CalibrationAndCampaignText() {}

    public static String of(CalibrationReport report) {
        String gold = report.labels().equals("constructed")
                ? "follows from how the samples were built"
                : "is " + report.labels();
        return PlainTextRenderer.of(new ReportDocument(
                "Calibration. The gold " + gold + ".",
                report.passes().stream()
                        .map(CalibrationAndCampaignText::section)
                        .toList(),
                closings(report.progress(), report.path())));
    }

    private static DocumentSection section(CalibrationReport.Pass pass) {
        List<DocumentSection.Note> notes = new ArrayList<>(List.of(cost(pass.cost())));
        if (pass.missedDefects().of() > 0) {
            notes.add(new DocumentSection.Note("Known defects that a fail did not find: " + count(pass.missedDefects())
                    + " (" + interval(pass.missedDefects()) + ")."));
        }
        pass.samples().stream().filter(sample -> !sample.passed()).forEach(sample -> {
            var marks = new StringJoiner(", ").add(sample.mark());
            if (sample.mark().equals("no-verdict")) {
                marks.add(
                        sample.failureClass() == Decision.FailureClass.SCOPE_UNRESOLVED
                                ? "nothing was seen, or a turn gave no answer"
                                : String.valueOf(sample.failureClass()));
            } else {
                sample.leaves().forEach((leaf, mark) -> marks.add(leaf + " " + mark));
            }
            notes.add(new DocumentSection.Note("Missed " + sample.id() + " (" + sample.record() + "): " + marks));
        });
        return new DocumentSection(
                title(pass.round(), pass.evaluator()),
                DocumentTable.of(LINES)
                        .text("", Line::name)
                        .figure("samples", line -> count(line.rate().apply(pass.whole())))
                        .figure("95% interval", line -> interval(line.rate().apply(pass.whole())))
                        .figure("leaves", line -> count(line.rate().apply(pass.leaves())))
                        .figure("95% interval", line -> interval(line.rate().apply(pass.leaves())))
                        .build(),
                notes);
    }

    public static String of(CampaignReport report) {
        List<DocumentSection.Note> notes = new ArrayList<>();
        for (CampaignReport.Member member : report.inventory()) {
            if (member.duplicateOf() != null) {
                notes.add(new DocumentSection.Note(
                        member.id() + " is dropped, as a duplicate of " + member.duplicateOf() + "."));
            } else if (!member.group().equals(member.declaredGroup())) {
                notes.add(new DocumentSection.Note(member.id() + " is no holdout, since its lineage " + member.lineage()
                        + " is " + (member.group().equals("consumed") ? "consumed." : "in development.")));
            }
        }
        report.leftOut().forEach((id, why) -> notes.add(new DocumentSection.Note(id + " is left out: " + why)));
        List<DocumentSection> sections =
                new ArrayList<>(List.of(new DocumentSection("Inventory", DocumentTable.NONE, notes)));
        report.passes().forEach(pass -> sections.add(section(pass)));
        return PlainTextRenderer.of(new ReportDocument(
                "Campaign. With no gold, these are the evaluator's verdicts, right or wrong.",
                sections,
                closings(report.progress(), report.path())));
    }

    private static DocumentSection section(CampaignReport.Pass pass) {
        return new DocumentSection(
                title(pass.round(), pass.evaluator()) + ": " + pass.group(),
                DocumentTable.of(List.of(
                                Map.entry("pass", pass.pass()),
                                Map.entry("fail", pass.fail()),
                                Map.entry("indeterminate", pass.indeterminate()),
                                Map.entry("no verdict", pass.noVerdict())))
                        .text("", Map.Entry::getKey)
                        .figure("deliveries", line -> count(line.getValue()))
                        .figure("95% interval", line -> interval(line.getValue()))
                        .build(),
                List.of(cost(pass.cost())));
    }

    private static String title(int round, String evaluator) {
        return (round == 0 ? "First pass" : "Recheck " + round) + ", evaluator " + evaluator.substring(0, 12);
    }

    private static String count(Rate rate) {
        return NumberText.count(rate.count()) + " of " + NumberText.count(rate.of());
    }

    private static String interval(Rate rate) {
        return rate.interval() == null
                ? ""
                : NumberText.percents(rate.interval().low(), rate.interval().high());
    }

    private static DocumentSection.Note cost(Measurement.Cost cost) {
        String lost = cost.unmeasured() == 0
                ? ""
                : " Study died in " + Text.count(cost.unmeasured(), "evaluation")
                        + ", of which only invocations are counted.";
        String split = cost.inputTokens() == 0
                ? ""
                : " (" + NumberText.count(cost.inputTokens()) + " input, " + NumberText.count(cost.cachedTokens())
                        + " of them cached, " + NumberText.count(cost.outputTokens()) + " output)";
        return new DocumentSection.Note("Cost: " + Text.count(cost.invocations(), "invocation") + ", "
                + Text.count(cost.actions(), "action") + ", " + Text.count(cost.tokens(), "token") + split + ", "
                + (cost.usd() == null ? "an unknown price" : NumberText.dollars(cost.usd())) + ", "
                + NumberText.duration((double) cost.duration()) + "."
                + (cost.models().isEmpty() ? "" : " Answered by " + String.join(", ", cost.models()) + ".") + lost);
    }

    private static List<ReportDocument.Closing> closings(Measurement progress, String path) {
        List<ReportDocument.Closing> closings = new ArrayList<>();
        String added = progress.added() == 0
                ? ""
                : ", of which " + NumberText.count(progress.added()) + " were added (" + progress.authorization() + ")";
        closings.add(new ReportDocument.Closing(
                "Spent",
                NumberText.count(progress.spent()) + " of " + Text.count(progress.granted(), "invocation") + added));
        if (!progress.waiting().isEmpty()) {
            closings.add(new ReportDocument.Closing(
                    "Waiting",
                    NumberText.count(progress.waiting().size()) + " ("
                            + Text.shorten(String.join(", ", progress.waiting()), 200) + ")"));
        }
        closings.add(new ReportDocument.Closing("Folder", path));
        return closings;
    }
}
