package dev.study.cli;

import dev.study.api.Cluster;
import dev.study.api.Run;
import dev.study.cli.viewer.HtmlReportFile;
import dev.study.core.Control;
import dev.study.core.StudyException;
import dev.study.core.internal.io.ShellQuoting;
import dev.study.core.result.Result;
import dev.study.grading.Grading;
import dev.study.report.Baseline;
import dev.study.report.Changes;
import dev.study.report.EarlyStop;
import dev.study.report.Report;
import dev.study.report.internal.EarlyStopText;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Function;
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
        Baseline stored = baseline.open(terminal, () -> options.latest(terminal));
        try (Run run = options.study(terminal, workers).baseline(stored).run(new TerminalListener(terminal))) {
            Result result = run.result();
            if (!result.sealed()) {
                return ExitCodes.of(result, terminal, options.cluster.words());
            }
            Grading grading = run.grading().orElseThrow();
            if (run.report().isEmpty()) {
                JudgeOptions.sayInterrupted(terminal, result, grading);
                return ExitCodes.INTERRUPTED;
            }
            Report report = run.report().get();
            Optional<Changes> changes = baseline.changes(result, grading, terminal);
            format.print(report, result, grading, changes, terminal);
            keepPage(terminal, report, result, grading, changes);
            options.hintAtReuse(result, terminal);
            EarlyStop.missed(report, result, grading, stored)
                    .map(EarlyStopText::missed)
                    .ifPresent(terminal::notice);
            terminal.err()
                    .println("Browse it: study view "
                            + Text.line(ShellQuoting.path(result.path().toString())) + " --open");
            return ExitCodes.of(
                    report,
                    run.shortfalls().stream().mapToInt(ExitCodes::of).max().orElse(ExitCodes.DONE));
        }
    }

    /** The page is a convenience, so failing to write it does not fail the run. */
    private static void keepPage(
            CommandContext terminal, Report report, Result result, Grading grading, Optional<Changes> changes) {
        terminal.out().flush();
        try {
            Path page = HtmlReportFile.keep(report, result, grading, changes);
            terminal.err().println("Report: " + Text.line(page.toString()));
        } catch (IOException | StudyException e) {
            terminal.err().println("The HTML report was not written: " + Text.line(Text.reason(e)));
        }
    }

    /** Shows each stage's progress, routes Ctrl-C to it, and prints shortfalls. */
    private record TerminalListener(CommandContext terminal) implements Run.Listener {
        @Override
        public void shortfall(StudyException why) {
            terminal.error(why);
        }

        @Override
        public <T> T during(Run.Stage stage, Control unused, Function<Control, T> work) {
            String heading = switch (stage) {
                case TRIALS -> "";
                case GRADING -> "Grading: ";
                case JUDGING -> "Judging: ";
            };
            return ProgressLine.during(terminal, heading, work);
        }
    }
}
