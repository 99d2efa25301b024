package dev.study.report;

import static dev.study.core.internal.io.ShellQuoting.path;
import static dev.study.core.internal.io.ShellQuoting.quote;

import dev.study.core.internal.storage.ClusterOutputNames;
import dev.study.core.result.Manifest;

/** The shell command that runs a study again, keeping the trials of a result that need no second try. */
final class ReuseCommand {
    private ReuseCommand() {}

    static String of(Manifest manifest, String result) {
        Manifest.Definition definition = manifest.definition();
        var command = new StringBuilder("study run " + path(definition.study()) + " --reuse " + path(result));
        if (definition.profile() != null) {
            command.append(" --profile ").append(quote(definition.profile()));
        }
        if (definition.limit() != null) {
            command.append(" --limit ").append(definition.limit());
        }
        if (definition.until() != null) {
            command.append(" --until ").append(definition.until().rule());
        }
        if (definition.selection() != null) {
            definition.selection().words().forEach(word -> command.append(' ').append(quote(word)));
        }
        if (manifest.host().has(ClusterOutputNames.HOST_KEY)) {
            // A result does not say where its cluster is. Without these blanks, one machine would take on all the rest.
            command.append(" --temporal HOST:PORT --store DIR");
        }
        return command.toString();
    }
}
