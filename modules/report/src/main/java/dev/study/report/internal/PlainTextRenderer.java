package dev.study.report.internal;

import dev.study.spi.internal.Text;
import java.lang.Character.UnicodeScript;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Renders a document for a terminal, and spells out whatever in its text a terminal would act on. */
final class PlainTextRenderer {
    private static final Set<UnicodeScript> WIDE =
            Set.of(UnicodeScript.HAN, UnicodeScript.HIRAGANA, UnicodeScript.KATAKANA, UnicodeScript.HANGUL);

    private PlainTextRenderer() {}

    static String of(ReportDocument document) {
        List<String> lines = new ArrayList<>();
        lines.add(document.lead());
        for (DocumentSection section : document.sections()) {
            lines.add("");
            lines.add(section.title());
            if (!section.table().rows().isEmpty()) {
                lines.addAll(aligned(section.table()));
            }
            for (DocumentSection.Note note : section.notes()) {
                lines.add("  " + note.text());
                if (note.quoted() != null) {
                    lines.add("    " + note.quoted());
                }
            }
        }
        lines.add("");
        document.closings().forEach(closing -> lines.add(closing.label() + ": " + closing.text()));
        return lines.stream().map(Text::line).collect(Collectors.joining("\n", "", "\n"));
    }

    private static List<String> aligned(DocumentTable table) {
        List<DocumentTable.Column> columns = table.columns();
        List<List<String>> rows = Stream.concat(
                        Stream.of(columns.stream()
                                .map(DocumentTable.Column::heading)
                                .toList()),
                        table.rows().stream())
                .map(row -> row.stream().map(Text::line).toList())
                .toList();
        int[] widths = new int[columns.size()];
        for (List<String> row : rows) {
            Arrays.setAll(widths, column -> Math.max(widths[column], width(row.get(column))));
        }
        List<String> lines = new ArrayList<>();
        for (List<String> row : rows) {
            var line = new StringBuilder();
            for (int column = 0; column < widths.length; column++) {
                String cell = row.get(column);
                String padding = " ".repeat(widths[column] - width(cell));
                line.append("  ").append(columns.get(column).numeric() ? padding + cell : cell + padding);
            }
            lines.add(line.toString().stripTrailing());
        }
        return lines;
    }

    /** About how many cells of a terminal the text takes. */
    private static int width(String text) {
        return text.codePoints()
                .map(letter -> {
                    if (Character.getType(letter) == Character.NON_SPACING_MARK) {
                        return 0;
                    }
                    return WIDE.contains(UnicodeScript.of(letter)) ? 2 : 1;
                })
                .sum();
    }
}
