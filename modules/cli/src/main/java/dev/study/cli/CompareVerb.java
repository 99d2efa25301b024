package dev.study.cli;

import dev.study.core.StudyException;
import dev.study.core.result.Result;
import dev.study.grading.Grading;
import dev.study.report.Changes;
import dev.study.report.internal.ReportFormats;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code study compare}: says what changed between two graded results. */
@Command(description = "Pair two graded results by scenario, and say what changed from the first to the second.")
final class CompareVerb implements Verb {
    @Parameters(index = "0", paramLabel = "A", description = "The earlier result.")
    String before = "";

    @Parameters(index = "1", paramLabel = "B", description = "The later result.")
    String after = "";

    @Option(
            names = "--arms",
            arity = "2",
            paramLabel = "ARM",
            description = "An arm of A and an arm of B. Default: those of the same name, or the only one of each.")
    List<String> arms = new ArrayList<>();

    @Option(
            names = "--grading-a",
            paramLabel = "SHA",
            description = "A's grading. Default: its only one, or the last of a chain of labels.")
    @Nullable
    String gradingBefore;

    @Option(names = "--grading-b", paramLabel = "SHA", description = "B's grading, likewise.")
    @Nullable
    String gradingAfter;

    @Mixin
    OutputFormatOption format = new OutputFormatOption();

    @Override
    public int run(CommandContext terminal) {
        if (arms.size() > 2) {
            throw StudyException.config("give --arms once");
        }
        try (Result a = Result.open(terminal.result(before));
                Result b = Result.open(terminal.result(after))) {
            Changes changes = Changes.between(
                    a,
                    gradingBefore == null ? Grading.last(a, "--grading-a") : Grading.open(a, gradingBefore),
                    b,
                    gradingAfter == null ? Grading.last(b, "--grading-b") : Grading.open(b, gradingAfter),
                    arms.isEmpty() ? Map.of() : Map.of(arms.get(1), arms.get(0)));
            if (format.json()) {
                terminal.json(changes);
            } else {
                terminal.out().print(ReportFormats.text(changes));
            }
            return ExitCodes.DONE;
        }
    }
}
