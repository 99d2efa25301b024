package dev.study.cli;

import dev.study.core.StudyException;
import dev.study.core.result.Result;
import dev.study.grading.Grading;
import dev.study.spi.internal.Text;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option that picks one of a result's gradings. */
final class GradingOption {
    @Option(
            names = "--grading",
            paramLabel = "SHA",
            description = "The grading's id, or a unique prefix. Needed when there are several.")
    @Nullable
    String id;

    /** For reading: the one that was named, else the newest of the result's one chain. */
    Grading open(Result result) {
        return id == null ? Grading.last(result, "--grading") : Grading.open(result, id);
    }

    /** For adding labels: the one that was named, else the only one. */
    Grading only(Result result) {
        List<String> all = Grading.list(result);
        if (id == null && all.size() > 1) {
            throw StudyException.config(result.path() + " has several gradings. Name one with --grading:\n  "
                    + all.stream()
                            .map(each -> describe(Grading.open(result, each)))
                            .collect(Collectors.joining("\n  ")));
        }
        return open(result);
    }

    private static String describe(Grading grading) {
        return grading.id()
                + grading.parent()
                        .map(parent -> "  (builds on " + Text.shorten(parent, 8) + ")")
                        .orElse("");
    }
}
