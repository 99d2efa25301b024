package dev.study.cli;

import dev.study.core.StudyException;
import dev.study.core.internal.io.ShellQuoting;
import dev.study.core.result.Result;
import dev.study.grading.Grading;
import dev.study.spi.internal.Text;
import java.util.List;
import java.util.Optional;
import java.util.Set;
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
        return id == null ? newestOfChain(result).orElseGet(() -> only(result)) : only(result);
    }

    /** The grading that all the others led to, if each was made from the one before. */
    static Optional<Grading> newestOfChain(Result result) {
        List<Grading> all = Grading.list(result).stream()
                .map(id -> Grading.open(result, id))
                .toList();
        Set<String> parents =
                all.stream().flatMap(grading -> grading.parent().stream()).collect(Collectors.toSet());
        List<Grading> ends =
                all.stream().filter(grading -> !parents.contains(grading.id())).toList();
        return ends.size() == 1 ? Optional.of(ends.get(0)) : Optional.empty();
    }

    /** For adding labels: the one that was named, else the only one. */
    Grading only(Result result) {
        if (id != null) {
            return Grading.open(result, id);
        }
        List<String> all = Grading.list(result);
        if (all.isEmpty()) {
            throw StudyException.config(result.path() + " has not been graded\n  fix: study grade "
                    + ShellQuoting.path(result.path().toString()));
        }
        if (all.size() > 1) {
            throw StudyException.config(result.path() + " has several gradings. Name one with --grading:\n  "
                    + all.stream()
                            .map(each -> describe(Grading.open(result, each)))
                            .collect(Collectors.joining("\n  ")));
        }
        return Grading.open(result, all.get(0));
    }

    private static String describe(Grading grading) {
        return grading.id()
                + grading.parent()
                        .map(parent -> "  (builds on " + Text.shorten(parent, 8) + ")")
                        .orElse("");
    }
}
