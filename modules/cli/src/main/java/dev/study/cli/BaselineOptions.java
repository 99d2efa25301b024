package dev.study.cli;

import dev.study.core.StudyException;
import dev.study.core.result.Result;
import dev.study.grading.Grading;
import dev.study.report.Baseline;
import dev.study.report.Report;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that name the stored result which gates compare with. */
final class BaselineOptions {
    @Option(
            names = "--baseline",
            paramLabel = "RESULT",
            description = "The stored result whose arms the gates name as baseline/ARM.")
    @Nullable
    String reference;

    @Option(
            names = "--baseline-grading",
            paramLabel = "SHA",
            description = "The baseline's grading. Default: its only one, or the last of a chain of labels.")
    @Nullable
    String grading;

    Baseline open(CommandContext terminal) {
        if (reference == null) {
            if (grading != null) {
                throw StudyException.config("--baseline-grading needs --baseline");
            }
            return Baseline.NONE;
        }
        if (grading == null) {
            return Baseline.of(terminal.result(reference));
        }
        try (Result result = Result.open(terminal.result(reference))) {
            return Baseline.of(result, Grading.open(result, grading));
        }
    }

    /** Warns when no gate uses the baseline, since the user expects it to be compared with. */
    void warnIfUnused(Report report, CommandContext terminal) {
        if (reference != null && report.baseline() == null) {
            terminal.err().println("No gate names baseline/ARM, so --baseline was not used.");
        }
    }
}
