package dev.study.cli;

import dev.study.report.Report;
import dev.study.report.internal.Formats;
import java.util.Locale;

/** The forms in which a report is printed. */
enum ReportFormat {
    JSON,
    TEXT;

    void print(Report report, Terminal terminal) {
        switch (this) {
            case JSON -> terminal.document(report, "verify", report.path());
            case TEXT -> terminal.out().print(Formats.text(report));
        }
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
