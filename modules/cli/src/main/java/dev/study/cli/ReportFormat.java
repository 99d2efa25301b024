package dev.study.cli;

import dev.study.cli.viewer.HtmlReportFile;
import dev.study.core.internal.io.Json;
import dev.study.core.result.Result;
import dev.study.grading.Grading;
import dev.study.report.Changes;
import dev.study.report.Report;
import dev.study.report.internal.ReportFormats;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import tools.jackson.databind.node.ObjectNode;

/** The forms in which a report is printed. */
enum ReportFormat {
    JSON,
    TEXT,
    MARKDOWN,
    HTML,
    JUNIT,
    CSV;

    void print(Report report, Result result, Grading grading, Optional<Changes> changes, CommandContext terminal) {
        switch (this) {
            case JSON -> {
                ObjectNode document = (ObjectNode) Json.of(report);
                changes.ifPresent(since -> document.set("changes", Json.of(since)));
                terminal.document(document, "verify", report.path());
            }
            case TEXT -> terminal.out().print(ReportFormats.text(report) + after(changes, ReportFormats::text));
            case MARKDOWN ->
                terminal.out().print(ReportFormats.markdown(report) + after(changes, ReportFormats::markdown));
            case HTML -> terminal.out().print(HtmlReportFile.page(report, result, grading, changes));
            case JUNIT -> ReportFormats.junit(report, result, grading, terminal.out());
            case CSV -> ReportFormats.csv(report, result, grading, terminal.out());
        }
        // The other forms go to a file, and a build's log must still say why the build failed.
        if (this != TEXT) {
            terminal.out().flush();
            ReportFormats.unmetGates(report).forEach(terminal.err()::println);
        }
        if (this == JUNIT || this == CSV) {
            terminal.err().print(after(changes, ReportFormats::text));
        }
    }

    private static String after(Optional<Changes> changes, Function<Changes, String> form) {
        return changes.map(since -> "\n" + form.apply(since)).orElse("");
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
