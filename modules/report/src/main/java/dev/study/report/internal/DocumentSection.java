package dev.study.report.internal;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A part of a report for people, in no format yet: a table, then notes. Its text is not escaped. */
record DocumentSection(String title, DocumentTable table, List<Note> notes) {
    /** A sentence, and what it quotes: a message or a command, which is shown as it is. */
    record Note(String text, @Nullable String quoted) {
        Note(String text) {
            this(text, null);
        }
    }

    boolean isEmpty() {
        return table.rows().isEmpty() && notes.isEmpty();
    }
}
