package dev.study.cli;

import dev.study.api.Judges;
import dev.study.api.Study;
import dev.study.core.StudyException;
import dev.study.core.result.Result;
import dev.study.grading.Grading;
import dev.study.report.Report;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(description = "Check, execute, grade, judge and report, in one go.")
final class RunVerb implements Verb {
    @Mixin
    ExecuteOptions options = new ExecuteOptions();

    @Option(names = "--format", paramLabel = "FORMAT", description = "One of ${COMPLETION-CANDIDATES}. Default: text.")
    ReportFormat format = ReportFormat.TEXT;

    @Override
    public int run(Terminal terminal) {
        try (Result result = options.execute(terminal, Study::toBeJudged)) {
            int exit = Exit.of(result, terminal);
            if (!result.sealed()) {
                return exit;
            }
            Optional<Judges.Judged<Grading>> judged =
                    judge(terminal, result, terminal.results().grade(result));
            judged.ifPresent(done -> format.print(Report.of(result, done.value()), terminal));
            return Math.max(exit, JudgeOptions.exit(judged));
        }
    }

    /** The trials have been paid for, so judges who cannot start do not cost the user the report. */
    private static Optional<Judges.Judged<Grading>> judge(Terminal terminal, Result result, Grading grading) {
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
