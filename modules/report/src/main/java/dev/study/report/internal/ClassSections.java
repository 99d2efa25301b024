package dev.study.report.internal;

import dev.study.report.Classification;
import dev.study.report.Metrics;
import dev.study.report.Report;
import dev.study.report.internal.DocumentSection.Note;
import dev.study.spi.internal.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The parts of a report for people that show a classification, one for each criterion that is one. */
final class ClassSections {
    private static final int MAX_CLASSES = 50;

    /** With more classes the matrix is too wide, and each row lists its commonest mistakes. */
    private static final int MAX_COLUMNS = 10;

    private static final int MAX_DRAWN = 20;

    private record Row(String arm, Classification.OfClass figures, Map<String, Long> given) {}

    private ClassSections() {}

    static List<DocumentSection> of(Report report) {
        return report.metrics().criteria().stream()
                .filter(criterion -> !criterion.classes().isEmpty())
                .map(ClassSections::section)
                .toList();
    }

    private static DocumentSection section(Metrics.Criterion criterion) {
        List<Row> rows = new ArrayList<>();
        List<Note> notes = new ArrayList<>();
        for (Classification arm : criterion.classes()) {
            ScoreSections.first(arm.byClass(), MAX_CLASSES)
                    .forEach(each ->
                            rows.add(new Row(arm.arm(), each, arm.confusion().getOrDefault(each.name(), Map.of()))));
            notes.add(new Note("The macro F1 of " + arm.arm() + " is " + NumberText.percent(arm.macroF1()) + "."));
        }
        List<Classification.OfClass> classes = criterion.classes().get(0).byClass();
        notes.addAll(ScoreSections.leftOut(classes, MAX_CLASSES));
        DocumentTable.Builder<Row> table = DocumentTable.of(rows)
                .text("arm", Row::arm)
                .text("class", row -> shown(row.figures().name()))
                .figure("precision", row -> NumberText.percent(row.figures().precision()))
                .figure("recall", row -> NumberText.percent(row.figures().recall()))
                .figure("F1", row -> NumberText.percent(row.figures().f1()));
        if (classes.size() <= MAX_COLUMNS) {
            classes.forEach(each ->
                    table.count("as " + shown(each.name()), row -> row.given().getOrDefault(each.name(), 0L)));
            table.countIfAny("as no class", row -> row.given().getOrDefault(Classification.OTHER, 0L))
                    .countIfAny("unknown", row -> row.given().getOrDefault(Classification.UNKNOWN, 0L));
        } else {
            table.count("trials", row -> row.figures().support()).text("most mistaken for", ClassSections::mistakes);
        }
        return new DocumentSection("Classes of " + criterion.criterion(), table.build(), notes)
                .with(
                        classes.size() > MAX_DRAWN
                                ? List.of()
                                : criterion.classes().stream()
                                        .map(ConfusionLayout::of)
                                        .toList());
    }

    private static String mistakes(Row row) {
        return row.given().entrySet().stream()
                .filter(given -> !given.getKey().equals(row.figures().name()))
                .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
                .limit(3)
                .map(given -> shown(given.getKey()) + " " + NumberText.count(given.getValue()))
                .collect(Collectors.joining(", "));
    }

    private static String shown(String name) {
        return Text.shorten(name, 40);
    }
}
