package dev.study.report.internal;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A part of a report for people, in no format yet: a table, then notes. Its text is not escaped. Only a page draws its
 * chart, its plots and its matrices.
 */
record DocumentSection(
        String title,
        DocumentTable table,
        List<Note> notes,
        ChartLayout.@Nullable Bars chart,
        List<ChartLayout.Scatter> plots,
        List<ConfusionLayout> matrices) {
    /** A sentence, and what it quotes: a message or a command, which is shown as it is. */
    record Note(String text, @Nullable String quoted) {
        Note(String text) {
            this(text, null);
        }
    }

    DocumentSection(String title, DocumentTable table, List<Note> notes) {
        this(title, table, notes, null, List.of(), List.of());
    }

    static DocumentSection ofPlots(String title, List<ChartLayout.Scatter> plots) {
        return new DocumentSection(title, DocumentTable.NONE, List.of(), null, plots, List.of());
    }

    DocumentSection with(ChartLayout.Bars bars) {
        return new DocumentSection(title, table, notes, bars, plots, matrices);
    }

    DocumentSection with(List<ConfusionLayout> drawn) {
        return new DocumentSection(title, table, notes, chart, plots, drawn);
    }

    /** A chart only pictures the table and the notes, so it does not count. */
    boolean isEmpty() {
        return table.rows().isEmpty() && notes.isEmpty() && plots.isEmpty();
    }
}
