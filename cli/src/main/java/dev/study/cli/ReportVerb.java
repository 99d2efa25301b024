package dev.study.cli;

import dev.study.core.result.Result;
import dev.study.report.Report;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(description = "Print the report of a graded result.")
final class ReportVerb implements Verb {
    @Mixin
    ResultArgument which = new ResultArgument();

    @Mixin
    GradingOption grading = new GradingOption();

    @Option(names = "--format", paramLabel = "FORMAT", description = "One of ${COMPLETION-CANDIDATES}. Default: json.")
    ReportFormat format = ReportFormat.JSON;

    @Override
    public int run(Terminal terminal) {
        try (Result result = which.open(terminal)) {
            format.print(Report.of(result, grading.open(result)), terminal);
            return Exit.of(result, terminal);
        }
    }
}
