package dev.study.report.internal;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A part of a report for people, in no format yet: a table, then notes. Its text is not escaped. Only a page draws its
 * chart and its plots.
 */
record DocumentSection(
        String title,
        DocumentTable table,
        List<Note> notes,
        ChartLayout.@Nullable Bars chart,
        List<ChartLayout.Scatter> plots) {
    /** A sentence, and what it quotes: a message or a command, which is shown as it is. */
    record Note(String text, @Nullable String quoted) {
        Note(String text) {
            this(text, null);
        }
    }

    DocumentSection(String title, DocumentTable table, List<Note> notes) {
        this(title, table, notes, null, List.of());
    }

    static DocumentSection ofPlots(String title, List<ChartLayout.Scatter> plots) {
        return new DocumentSection(title, DocumentTable.NONE, List.of(), null, plots);
    }

    DocumentSection with(ChartLayout.Bars bars) {
        return new DocumentSection(title, table, notes, bars, plots);
    }

    /** A chart only pictures the table and the notes, so it does not count. */
    boolean isEmpty() {
        return table.rows().isEmpty() && notes.isEmpty() && plots.isEmpty();
    }
}
