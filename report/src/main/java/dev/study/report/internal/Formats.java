package dev.study.report.internal;

import dev.study.report.Report;

/** The report in each of the forms that people read. */
public final class Formats {
    private Formats() {}

    /** For a terminal. It ends with a line feed. */
    public static String text(Report report) {
        return PlainText.of(Document.of(report));
    }
}
