package dev.study.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;

/** The {@code study} command. */
public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        var out = new PrintStream(new BufferedOutputStream(new FileOutputStream(FileDescriptor.out)), false, UTF_8);
        var err = new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8);
        var terminal = new CommandContext(
                Path.of(""), System.getenv(), out, err, Boolean.getBoolean("study.terminal"), InterruptHandler::route);
        System.exit(Cli.run(terminal, arguments));
    }
}
