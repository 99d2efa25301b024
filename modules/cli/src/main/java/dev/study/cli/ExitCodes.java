package dev.study.cli;

import dev.study.api.Results;
import dev.study.core.StudyException;
import dev.study.core.internal.io.ShellQuoting;
import dev.study.core.result.Result;
import dev.study.grading.Grading;
import dev.study.report.Report;
import dev.study.spi.internal.Text;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The command's exit codes. */
final class ExitCodes {
    static final int DONE = 0;
    static final int FAILED = 1;
    static final int GATE_FAILED = 2;
    static final int GATE_UNDECIDED = 3;
    static final int INFRASTRUCTURE = 2;
    static final int OUT_OF_BUDGET = 3;
    static final int USAGE = 64;
    static final int DEADLINE = 124;
    static final int INTERRUPTED = 130;

    private ExitCodes() {}

    static int of(StudyException error) {
        if (error.getCause() instanceof CancellationException) {
            return INTERRUPTED;
        }
        return switch (error.code()) {
            case CONFIG -> USAGE;
            case DEADLINE -> DEADLINE;
            default -> FAILED;
        };
    }

    /** Says on stderr why a grading is incomplete, if it is, and gives the code for that. */
    static int of(Grading grading, CommandContext terminal) {
        grading.shortfall().ifPresent(terminal::error);
        return grading.shortfall().map(ExitCodes::of).orElse(DONE);
    }

    /** The code once a report has been printed. Where there are gates, they alone decide. */
    static int of(Report report, int withoutGates) {
        return report.gateOutcome()
                .map(outcome -> switch (outcome) {
                    case PASSED -> DONE;
                    case FAILED -> GATE_FAILED;
                    case UNDECIDED -> GATE_UNDECIDED;
                })
                .orElse(withoutGates);
    }

    /** Says on stderr why a result is not all that was asked for, if it is not, and gives the code for that. */
    static int of(Result result, CommandContext terminal, Stream<String> resumeWith) {
        if (!result.sealed()) {
            terminal.err()
                    .printf(
                            Locale.ROOT,
                            "Interrupted after %,d of %s. To carry on: study resume %s%n",
                            result.finished(),
                            Text.count(result.trials().size(), "trial"),
                            Text.line(Stream.concat(
                                            Stream.of(ShellQuoting.path(
                                                    result.path().toString())),
                                            resumeWith.map(ShellQuoting::quote))
                                    .collect(Collectors.joining(" "))));
            return INTERRUPTED;
        }
        Optional<StudyException> shortfall = Results.shortfall(result);
        shortfall.ifPresent(terminal::error);
        return shortfall.map(ExitCodes::of).orElse(DONE);
    }
}
