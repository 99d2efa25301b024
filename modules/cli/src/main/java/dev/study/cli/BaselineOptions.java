package dev.study.cli;

import dev.study.core.StudyException;
import dev.study.core.result.Result;
import dev.study.grading.Grading;
import dev.study.report.Baseline;
import dev.study.report.Changes;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that name the stored result to compare with. */
final class BaselineOptions {
    @Option(
            names = "--baseline",
            paramLabel = "RESULT",
            description =
                    "A stored result, or latest: shows what changed since, and gates name its arms as baseline/ARM.")
    @Nullable
    String reference;

    @Option(
            names = "--baseline-grading",
            paramLabel = "SHA",
            description = "The baseline's grading. Default: its only one, or the last of a chain of labels.")
    @Nullable
    String grading;

    private @Nullable Path folder;

    Baseline open(CommandContext terminal, Supplier<LatestResult> latest) {
        if (reference == null) {
            if (grading != null) {
                throw StudyException.config("--baseline-grading needs --baseline");
            }
            return Baseline.NONE;
        }
        folder = LatestResult.isMeant(reference, terminal)
                ? latest.get()
                        .find(terminal, result -> Files.isDirectory(result.resolve("gradings")))
                        .orElse(null)
                : terminal.result(reference);
        if (folder == null) {
            terminal.notice("This study has no earlier graded result, so there is no baseline.");
            return Baseline.NONE;
        }
        try (Result result = Result.open(folder)) {
            return Baseline.of(result, gradingOf(result));
        }
    }

    private Grading gradingOf(Result result) {
        return grading == null ? Grading.last(result, "--baseline-grading") : Grading.open(result, grading);
    }

    /** What changed since the baseline that was opened. One that cannot be compared does not cost the report. */
    Optional<Changes> changes(Result after, Grading ofAfter, CommandContext terminal) {
        if (folder == null) {
            return Optional.empty();
        }
        try (Result before = Result.open(folder)) {
            return Optional.of(Changes.between(before, gradingOf(before), after, ofAfter));
        } catch (StudyException incomparable) {
            terminal.notice(
                    "The changes are not shown, since study compare would refuse: " + incomparable.getMessage());
            return Optional.empty();
        }
    }
}
