package dev.study.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.study.cli.viewer.ViewerRoutes;
import dev.study.core.Control;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code study view}: serves the result viewer on this machine. */
@Command(description = "Browse, compare and label results in a browser, on this machine only.")
final class ViewVerb implements Verb {
    @Parameters(
            paramLabel = "RESULT|DIR",
            description = "Results, evaluations, or folders to look for them in. Default: the working folder.")
    List<String> places = new ArrayList<>();

    @Option(names = "--port", paramLabel = "N", description = "Default: any free one.")
    int port;

    @Option(names = "--open", description = "Open it in the browser: the program that BROWSER names, or the system's.")
    boolean open;

    @Override
    public int run(CommandContext terminal) {
        List<Path> roots = places.isEmpty()
                ? List.of(terminal.folder())
                : places.stream()
                        .map(place ->
                                Files.isDirectory(terminal.path(place)) ? terminal.path(place) : terminal.result(place))
                        .toList();
        var control = new Control();
        // One Ctrl-C stops it, so there is nothing to say of a second.
        Runnable restore =
                terminal.interrupts().apply(control, new PrintStream(OutputStream.nullOutputStream(), false, UTF_8));
        try (var server = new ViewServer(roots, port)) {
            String address = server.url() + (roots.size() == 1 ? ViewerRoutes.address(roots.get(0)) : "");
            terminal.out().println(address);
            terminal.out().flush();
            terminal.err().println("Open that address in a browser. Press Ctrl-C to stop.");
            if (open) {
                openBrowser(terminal, address);
            }
            while (!control.draining()) {
                Thread.sleep(100);
            }
            return ExitCodes.DONE;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return ExitCodes.INTERRUPTED;
        } finally {
            restore.run();
        }
    }

    /** The viewer is of use without it, so a failure is only said. */
    private static void openBrowser(CommandContext terminal, String address) {
        String system = System.getProperty("os.name");
        String named = terminal.environment().getOrDefault("BROWSER", "");
        String program = !named.isBlank() ? named : system.startsWith("Mac") ? "open" : "xdg-open";
        List<String> command = named.isBlank() && system.startsWith("Windows")
                ? List.of("rundll32", "url.dll,FileProtocolHandler", address)
                : List.of(program, address);
        try {
            new ProcessBuilder(command)
                    .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                    .redirectError(ProcessBuilder.Redirect.INHERIT)
                    .start();
        } catch (IOException e) {
            terminal.notice("No browser was opened: " + Text.reason(e) + "\n  fix: set BROWSER to its program");
        }
    }
}
