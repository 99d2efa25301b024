package dev.study.report.internal;

import dev.study.report.Factor;
import dev.study.report.Metrics;
import dev.study.report.Report;
import dev.study.report.Slice;
import dev.study.spi.internal.Text;
import java.util.ArrayList;
import java.util.List;

/** A report as people read it, in no format yet: a lead, sections and closing lines. Its text is not escaped. */
record ReportDocument(String lead, List<DocumentSection> sections, List<Closing> closings) {
    /** One of the labelled lines that it ends on. */
    record Closing(String label, String text) {}

    ReportDocument {
        sections = sections.stream().filter(section -> !section.isEmpty()).toList();
    }

    /** With another after it, whose lead and verdict stand under {@code title}. */
    ReportDocument followedBy(String title, ReportDocument other) {
        List<DocumentSection> all = new ArrayList<>(sections);
        all.add(new DocumentSection(
                title,
                DocumentTable.NONE,
                List.of(
                        new DocumentSection.Note(other.lead),
                        new DocumentSection.Note(
                                "Verdict: " + other.closings.get(0).text()))));
        all.addAll(other.sections);
        return new ReportDocument(lead, all, closings);
    }

    static ReportDocument of(Report report) {
        return of(report, List.of());
    }

    static ReportDocument of(Report report, List<ChartLayout.Scatter> tradeOffs) {
        var headlines = new ReportHeadlines(report);
        List<Closing> closings = new ArrayList<>();
        closings.add(new Closing("Verdict", headlines.verdict()));
        if (!report.gates().isEmpty()) {
            closings.add(new Closing("Gates", GateText.summary(report.gates())));
        }
        if (report.until() != null) {
            closings.add(new Closing("Until " + report.until().rule(), EarlyStopText.of(report, report.until())));
        }
        closings.add(new Closing("Result", report.path()));
        List<DocumentSection> sections = new ArrayList<>(List.of(
                ScoreSections.scores(report),
                ScoreSections.factors(report)
                        .with(ChartLayout.groups(report.factors(), Factor::factor, Factor::scores)),
                ScoreSections.comparisons(report),
                GateText.section(report),
                EarlyStopText.looks(report),
                DocumentSection.ofPlots("Trade-offs", tradeOffs),
                JudgeSections.agreement(report),
                JudgeSections.corrected(report),
                ScoreSections.criteria(report)
                        .with(ChartLayout.groups(
                                report.metrics().criteria(),
                                Metrics.Criterion::criterion,
                                Metrics.Criterion::scores))));
        sections.addAll(ClassSections.of(report));
        sections.addAll(List.of(
                ScoreSections.slices(report)
                        .with(ChartLayout.groups(
                                report.slices(),
                                slice -> slice.column() + ": " + Text.shorten(slice.value(), 60),
                                Slice::scores)),
                ScoreSections.clusters(report),
                ScoreSections.repetitions(report),
                CostAndFailureSections.usage(report),
                CostAndFailureSections.provenance(report),
                CostAndFailureSections.faults(report).with(ChartLayout.failures(report)),
                CostAndFailureSections.unknowns(report)));
        return new ReportDocument(headlines.lead(), sections, closings);
    }
}
