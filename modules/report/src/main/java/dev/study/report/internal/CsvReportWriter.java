package dev.study.report.internal;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.QuoteStrategies;
import dev.study.core.Failure;
import dev.study.core.result.Result;
import dev.study.grading.Grading;
import dev.study.grading.Judgment;
import dev.study.report.GateResult;
import dev.study.report.Report;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.io.Writer;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes a report as CSV, with a row for each judgment. */
final class CsvReportWriter {
    private static final List<String> COLUMNS = List.of(
            "trial",
            "arm",
            "scenario",
            "cluster",
            "repetition",
            "criterion",
            "verdict",
            "score",
            "critical",
            "method",
            "reason",
            "input",
            "output",
            "failure",
            "gates",
            "goal");

    private CsvReportWriter() {}

    static void write(Report report, Result result, Grading grading, Writer out) throws IOException {
        Map<String, List<GateResult>> gates = report.gates().stream()
                .collect(Collectors.groupingBy(gate -> gate.gate().arm()));
        CsvWriter table =
                CsvWriter.builder().quoteStrategy(QuoteStrategies.NON_EMPTY).build(out);
        table.writeRecord(COLUMNS);
        JudgmentRow.forEach(
                result, grading, row -> table.writeRecord(cells(row, gates.getOrDefault(row.arm(), List.of()))));
        table.flush();
    }

    private static List<String> cells(JudgmentRow row, List<GateResult> gates) {
        Judgment judgment = row.judgment();
        Failure failure = row.attempt().observations().get(row.goal()).failure();
        return Stream.<@Nullable Object>of(
                        judgment.trial(),
                        row.arm(),
                        row.scenario().id(),
                        row.scenario().cluster(),
                        judgment.trial().repetition(),
                        judgment.criterion(),
                        judgment.verdict(),
                        judgment.score(),
                        judgment.critical(),
                        judgment.method(),
                        judgment.reason(),
                        row.input(),
                        row.output(),
                        failure == null ? null : failure.cause(),
                        GateResult.Outcome.worst(gates).orElse(null),
                        row.scenario().goals().get(row.goal()).id())
                .map(value -> Text.cell(Objects.toString(value, ""), "study show"))
                .toList();
    }
}
