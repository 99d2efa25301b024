package dev.study.cli;

import dev.study.core.result.Result;
import java.nio.file.Path;
import picocli.CommandLine.Parameters;

/** The argument that names a stored result. */
final class ResultArgument {
    @Parameters(
            index = "0",
            paramLabel = "RESULT",
            description = "A result's folder, its id, or a unique prefix of its id.")
    String reference = "";

    Path path(CommandContext terminal) {
        return terminal.result(reference);
    }

    Result open(CommandContext terminal) {
        return Result.open(path(terminal));
    }
}
