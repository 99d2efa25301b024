package dev.study.report.internal;

import dev.study.report.Report;
import java.util.ArrayList;
import java.util.List;

/** A report as people read it, in no format yet: a lead, sections and closing lines. Its text is not escaped. */
record Document(String lead, List<DocumentSection> sections, List<Closing> closings) {
    /** One of the labelled lines that it ends on. */
    record Closing(String label, String text) {}

    Document {
        sections = sections.stream().filter(section -> !section.isEmpty()).toList();
    }

    static Document of(Report report) {
        return of(report, List.of());
    }

    static Document of(Report report, List<Charts.Scatter> tradeOffs) {
        var headlines = new ReportHeadlines(report);
        List<Closing> closings = new ArrayList<>();
        closings.add(new Closing("Verdict", headlines.verdict()));
        if (!report.gates().isEmpty()) {
            closings.add(new Closing("Gates", GateText.summary(report.gates())));
        }
        closings.add(new Closing("Result", report.path()));
        return new Document(
                headlines.lead(),
                List.of(
                        ScoreSections.scores(report).with(Charts.scores(report.scores())),
                        ScoreSections.comparisons(report.comparisons()).with(Charts.differences(report.comparisons())),
                        GateText.section(report),
                        DocumentSection.ofPlots("Trade-offs", tradeOffs),
                        JudgeSections.agreement(report),
                        JudgeSections.corrected(report),
                        ScoreSections.criteria(report)
                                .with(Charts.criteria(report.metrics().criteria())),
                        ScoreSections.clusters(report),
                        ScoreSections.repetitions(report),
                        RunSections.usage(report),
                        RunSections.provenance(report),
                        RunSections.faults(report).with(Charts.failures(report)),
                        RunSections.unknowns(report)),
                closings);
    }
}
