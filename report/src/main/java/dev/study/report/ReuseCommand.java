package dev.study.report;

import static dev.study.core.internal.io.ShellWords.path;
import static dev.study.core.internal.io.ShellWords.quote;

import dev.study.core.result.Manifest;

/** The shell command that runs a study again, keeping the trials of a result that need no second try. */
final class ReuseCommand {
    private ReuseCommand() {}

    static String of(Manifest.Definition definition, String result) {
        var command = new StringBuilder("study run " + path(definition.study()) + " --reuse " + path(result));
        if (definition.profile() != null) {
            command.append(" --profile ").append(quote(definition.profile()));
        }
        if (definition.limit() != null) {
            command.append(" --limit ").append(definition.limit());
        }
        return command.toString();
    }
}
