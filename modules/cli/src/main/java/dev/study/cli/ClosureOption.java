package dev.study.cli;

import dev.study.api.Results;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Lets a verb that needs the files of a result's study be told where its closure is now. */
final class ClosureOption {
    @Option(
            names = "--closure",
            paramLabel = "DIR",
            description = "Where the frozen study that the result was run from is now, if it was moved.")
    @Nullable
    String folder;

    Results results(CommandContext terminal) {
        return folder == null ? terminal.results() : terminal.results().withClosure(terminal.path(folder));
    }

    /** The words of a following step that needs the closure too. */
    String[] next(String... words) {
        return Stream.concat(Stream.of(words), folder == null ? Stream.empty() : Stream.of("--closure", folder))
                .toArray(String[]::new);
    }
}
