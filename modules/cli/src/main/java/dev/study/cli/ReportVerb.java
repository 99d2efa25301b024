package dev.study.cli;

import dev.study.core.result.Result;
import dev.study.grading.Grading;
import dev.study.report.Report;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code study report}: prints the report of a graded result. */
@Command(description = "Print the report of a graded result.")
final class ReportVerb implements Verb {
    @Mixin
    ResultArgument which = new ResultArgument();

    @Mixin
    GradingOption grading = new GradingOption();

    @Mixin
    BaselineOptions baseline = new BaselineOptions();

    @Option(names = "--format", paramLabel = "FORMAT", description = "One of ${COMPLETION-CANDIDATES}. Default: json.")
    ReportFormat format = ReportFormat.JSON;

    @Option(
            names = "--by",
            paramLabel = "COLUMN",
            split = ",",
            description = "Add the scores for each value of this column.")
    List<String> by = new ArrayList<>();

    @Override
    public int run(CommandContext terminal) {
        try (Result result = which.open(terminal)) {
            Grading chosen = grading.open(result);
            Report report = Report.of(result, chosen, baseline.open(terminal, () -> LatestResult.before(result)), by);
            format.print(report, result, chosen, baseline.changes(result, chosen, terminal), terminal);
            return ExitCodes.of(report, ExitCodes.of(result, terminal, Stream.empty()));
        }
    }
}
