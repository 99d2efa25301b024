package dev.study.report.internal;

import dev.study.report.Report;
import java.util.List;
import java.util.stream.Stream;

/** A report as people read it, in no format yet. Its text is not escaped. */
record Document(String lead, List<Section> sections, String verdict, String path) {
    static Document of(Report report) {
        var headlines = new Headlines(report);
        List<Section> sections = Stream.of(
                        ScoreSections.scores(report),
                        ScoreSections.comparisons(report),
                        ScoreSections.criteria(report),
                        ScoreSections.clusters(report),
                        ScoreSections.repetitions(report),
                        RunSections.usage(report),
                        RunSections.provenance(report),
                        RunSections.faults(report),
                        RunSections.unknowns(report))
                .filter(section -> !section.isEmpty())
                .toList();
        return new Document(headlines.lead(), sections, headlines.verdict(), report.path());
    }
}
