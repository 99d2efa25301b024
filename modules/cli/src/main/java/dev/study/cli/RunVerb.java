package dev.study.cli;

import dev.study.api.Cluster;
import dev.study.api.Judges;
import dev.study.cli.viewer.HtmlReportFile;
import dev.study.core.StudyException;
import dev.study.core.result.Result;
import dev.study.grading.Grading;
import dev.study.report.Baseline;
import dev.study.report.Report;
import dev.study.spi.Text;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code study run}: checks, executes, grades, judges and reports. */
@Command(description = "Check, execute, grade, judge and report, in one go.")
final class RunVerb implements Verb {
    @Mixin
    ExecuteOptions options = new ExecuteOptions();

    @Mixin
    BaselineOptions baseline = new BaselineOptions();

    @Option(names = "--format", paramLabel = "FORMAT", description = "One of ${COMPLETION-CANDIDATES}. Default: text.")
    ReportFormat format = ReportFormat.TEXT;

    @Override
    public int run(CommandContext terminal) {
        return options.cluster.using(terminal, workers -> run(terminal, workers));
    }

    private int run(CommandContext terminal, Optional<Cluster> workers) {
        Baseline stored = baseline.open(terminal);
        try (Result result =
                options.execute(terminal, workers, study -> study.toBeJudged().baseline(stored))) {
            int exit = ExitCodes.of(result, terminal, options.cluster.words());
            if (!result.sealed()) {
                return exit;
            }
            Grading graded =
                    ClusterOptions.grade(terminal, terminal.results(), workers, results -> results.grade(result));
            exit = Math.max(exit, ExitCodes.of(graded, terminal));
            Optional<Judges.Judged<Grading>> judged = judge(terminal, result, graded);
            exit = Math.max(exit, JudgeOptions.exit(judged));
            if (judged.isEmpty()) {
                return exit;
            }
            Grading grading = judged.get().value();
            Report report = Report.of(result, grading, stored);
            format.print(report, result, grading, terminal);
            keepPage(terminal, report, result, grading);
            baseline.warnIfUnused(report, terminal);
            return ExitCodes.of(report, exit);
        }
    }

    /** The page is a convenience, so failing to write it does not fail the run. */
    private static void keepPage(CommandContext terminal, Report report, Result result, Grading grading) {
        terminal.out().flush();
        try {
            Path page = HtmlReportFile.keep(report, result, grading);
            terminal.err().println("Report: " + Text.line(page.toString()));
        } catch (IOException | StudyException e) {
            terminal.err().println("The HTML report was not written: " + Text.line(Text.reason(e)));
        }
    }

    /** The trials have been paid for, so judges who cannot start do not cost the user the report. */
    private static Optional<Judges.Judged<Grading>> judge(CommandContext terminal, Result result, Grading grading) {
        if (!Judges.awaited(result, grading)) {
            return Optional.of(new Judges.Judged<>(grading, Optional.empty()));
        }
        try {
            return new JudgeOptions().label(terminal, result, grading);
        } catch (StudyException refused) {
            var fault = StudyException.fault("nothing was judged: " + refused.getMessage());
            terminal.error(fault);
            return Optional.of(new Judges.Judged<>(grading, Optional.of(fault)));
        }
    }
}
