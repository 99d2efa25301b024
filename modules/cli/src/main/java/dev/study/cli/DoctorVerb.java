package dev.study.cli;

import dev.study.spi.internal.Text;
import java.io.PrintStream;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code study doctor}: lists the optional tools, and whether each is installed and usable. */
@Command(description = "Say what is installed, what each part unlocks, and how to get the rest.")
final class DoctorVerb implements Verb {
    @Mixin
    OutputFormatOption format = new OutputFormatOption();

    @Override
    public int run(CommandContext terminal) {
        List<PrerequisiteCheck.Part> parts = PrerequisiteCheck.examine(terminal.environment());
        if (format.json()) {
            terminal.json(Map.of("parts", parts));
        } else {
            parts.forEach(part -> print(part, terminal.out()));
        }
        return ExitCodes.DONE;
    }

    private static void print(PrerequisiteCheck.Part part, PrintStream out) {
        String state = !part.installed() ? "not installed" : part.usable() ? "installed" : "installed, but not usable";
        String found =
                Stream.of(part.version(), part.path()).filter(Objects::nonNull).collect(Collectors.joining(", "));
        out.println(part.name() + ": " + state + (found.isEmpty() ? "" : " (" + Text.line(found) + ")"));
        out.println("  unlocks: " + part.unlocks());
        if (part.problem() != null) {
            out.println("  problem: " + Text.line(part.problem()));
        }
        if (!part.usable()) {
            out.println("  to get it: " + part.install());
        }
    }
}
