package dev.study.process.internal;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;

/** A command that the watchdog runs when Study ends, however it ends, unless it has been cancelled. */
public final class ExitCommand {
    private final Path script;

    private ExitCommand(Path script) {
        this.script = script;
    }

    public static ExitCommand register(LaunchSpec launch) throws IOException {
        Path script = Files.createTempFile(CleanupWatchdog.root(), "", ".at-exit");
        String words = launch.argv().stream().map(ExitCommand::quote).collect(Collectors.joining(" "));
        // All run at once, and one may need another to be done: an image cannot go before its container.
        String tries = "for pause in 0 1 2 4; do sleep $pause; " + words + " && break; done\n";
        Files.writeString(script, exports(launch.environment()) + tries);
        return new ExitCommand(script);
    }

    /** Shell commands that set these variables. A name that no shell takes is left out. */
    public static String exports(Map<String, String> variables) {
        return variables.entrySet().stream()
                .filter(variable -> variable.getKey().matches("[A-Za-z_]\\w*"))
                .map(variable -> "export " + variable.getKey() + "=" + quote(variable.getValue()) + "\n")
                .collect(Collectors.joining());
    }

    private static String quote(String word) {
        return "'" + word.replace("'", "'\\''") + "'";
    }

    public void cancel() throws IOException {
        Files.deleteIfExists(script);
    }
}
