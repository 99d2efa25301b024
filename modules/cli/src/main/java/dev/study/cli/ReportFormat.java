package dev.study.cli;

import dev.study.cli.viewer.HtmlReportFile;
import dev.study.core.result.Result;
import dev.study.grading.Grading;
import dev.study.report.Report;
import dev.study.report.internal.ReportFormats;
import java.util.Locale;

/** The forms in which a report is printed. */
enum ReportFormat {
    JSON,
    TEXT,
    MARKDOWN,
    HTML,
    JUNIT,
    CSV;

    void print(Report report, Result result, Grading grading, CommandContext terminal) {
        switch (this) {
            case JSON -> terminal.document(report, "verify", report.path());
            case TEXT -> terminal.out().print(ReportFormats.text(report));
            case MARKDOWN -> terminal.out().print(ReportFormats.markdown(report));
            case HTML -> terminal.out().print(HtmlReportFile.page(report, result, grading));
            case JUNIT -> ReportFormats.junit(report, result, grading, terminal.out());
            case CSV -> ReportFormats.csv(report, result, grading, terminal.out());
        }
        // The other forms go to a file, and a build's log must still say why the build failed.
        if (this != TEXT) {
            terminal.out().flush();
            ReportFormats.unmetGates(report).forEach(terminal.err()::println);
        }
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
