package dev.study.report.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.study.core.result.Result;
import dev.study.grading.Grading;
import dev.study.report.Changes;
import dev.study.report.GateResult;
import dev.study.report.Report;
import dev.study.spi.internal.Text;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.util.List;

/** Renders a report in each of the formats that people and their tools read. Each ends with a line feed. */
public final class ReportFormats {
    private ReportFormats() {}

    /** For a terminal. */
    public static String text(Report report) {
        return PlainTextRenderer.of(ReportDocument.of(report));
    }

    public static String text(Changes changes) {
        return PlainTextRenderer.of(ChangesDocument.of(changes));
    }

    /** For a comment on a pull request. */
    public static String markdown(Report report) {
        return MarkdownRenderer.of(ReportDocument.of(report));
    }

    public static String markdown(Changes changes) {
        return MarkdownRenderer.of(ChangesDocument.of(changes));
    }

    /** A line for each gate that did not pass, for a terminal. */
    public static List<String> unmetGates(Report report) {
        return report.gates().stream()
                .filter(gate -> gate.outcome() != GateResult.Outcome.PASSED)
                .map(gate -> Text.line("Gate " + gate.outcome() + ": " + GateText.asks(gate.gate()) + ". Found: "
                        + GateText.found(gate)))
                .toList();
    }

    /** Streams UTF-8, and leaves {@code out} open. */
    public static void junit(Report report, Result result, Grading grading, OutputStream out) {
        JUnitXmlReportWriter.write(report, result, grading, new BufferedWriter(new OutputStreamWriter(out, UTF_8)));
    }

    /** Streams UTF-8, and leaves {@code out} open. */
    public static void csv(Report report, Result result, Grading grading, OutputStream out) {
        try {
            CsvReportWriter.write(report, result, grading, new OutputStreamWriter(out, UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
