package dev.study.report;

import dev.study.core.result.Manifest;
import java.util.regex.Pattern;

/** The shell command that runs a study again, keeping the trials of a result that need no second try. */
final class ReuseCommand {
    private static final Pattern PLAIN = Pattern.compile("[\\w@%+:,./-]+");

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

    /** A path that starts with a dash would be read as an option. */
    private static String path(String path) {
        return quote(path.startsWith("-") ? "./" + path : path);
    }

    private static String quote(String word) {
        return PLAIN.matcher(word).matches() ? word : "'" + word.replace("'", "'\\''") + "'";
    }
}
