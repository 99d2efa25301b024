package dev.study.cli;

import dev.study.core.result.Result;
import dev.study.report.Report;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(description = "Check, execute, grade and report, in one go.")
final class RunVerb implements Verb {
    @Mixin
    ExecuteOptions options = new ExecuteOptions();

    @Option(names = "--format", paramLabel = "FORMAT", description = "One of ${COMPLETION-CANDIDATES}. Default: text.")
    ReportFormat format = ReportFormat.TEXT;

    @Override
    public int run(Terminal terminal) {
        try (Result result = options.execute(terminal)) {
            int exit = Exit.of(result, terminal);
            if (result.sealed()) {
                format.print(Report.of(result, terminal.results().grade(result)), terminal);
            }
            return exit;
        }
    }
}
