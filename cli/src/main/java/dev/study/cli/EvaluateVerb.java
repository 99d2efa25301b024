package dev.study.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.study.api.Evaluated;
import dev.study.api.Evaluation;
import dev.study.core.Control;
import dev.study.core.StudyException;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.Text;
import dev.study.evaluator.Decision;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.node.ObjectNode;

@Command(
        description = "Judge delivered code against its requirements, in a sandbox.",
        footer = "%nExit: 0 pass, 1 fail, 2 infrastructure, 3 indeterminate, 64 bad manifest.")
final class EvaluateVerb implements Verb {
    @Parameters(
            index = "0",
            paramLabel = "MANIFEST",
            description = "A YAML or JSON file, kept apart from the delivery.")
    String manifest = "";

    @Parameters(index = "1", paramLabel = "DIR", description = "A new folder for the record.")
    String out = "";

    @Option(names = "--artifact", paramLabel = "DIR", description = "The delivery, in place of the manifest's.")
    @Nullable
    String artifact;

    @Option(
            names = "--retain-to",
            paramLabel = "DIR",
            description = "A new folder for the record and the delivery as plain data, which verifies by itself.")
    @Nullable
    String retainTo;

    @Option(names = "--no-model", description = "Only try the sandbox, tools, services and standing probes.")
    boolean noModel;

    @Override
    public int run(Terminal terminal) {
        var control = new Control();
        Evaluation evaluation = Evaluation.of(terminal.path(manifest))
                .named(manifest)
                .environment(terminal.environment())
                .control(control);
        evaluation = artifact == null ? evaluation : evaluation.artifact(terminal.path(artifact));
        evaluation = retainTo == null ? evaluation : evaluation.retainTo(terminal.path(retainTo));
        evaluation = noModel ? evaluation.noModel() : evaluation;
        // One Ctrl-C stops it, so there is nothing to say of a second.
        Runnable restore =
                terminal.interrupts().apply(control, new PrintStream(OutputStream.nullOutputStream(), false, UTF_8));
        Evaluated evaluated;
        try {
            evaluated = evaluation.run(terminal.path(out));
        } catch (StudyException e) {
            if (e.code() == StudyException.Code.CONFIG) {
                throw e;
            }
            return broken(terminal, e);
        } catch (RuntimeException e) {
            return broken(terminal, StudyException.fault(Text.reason(e)));
        } finally {
            restore.run();
        }
        Decision decision = evaluated.decision();
        ObjectNode document =
                Json.object().put("path", evaluated.path().toString()).put("seal", evaluated.seal());
        terminal.document(document.setAll((ObjectNode) Json.of(decision)), "verify", out);
        terminal.out().flush();
        terminal.err().println(summary(decision));
        return control.draining() && decision.execution() == Decision.Execution.INTERRUPTED
                ? Exit.INTERRUPTED
                : decision.exit();
    }

    /** The usual code for a fault is 1, which here would blame the delivery. */
    private static int broken(Terminal terminal, StudyException error) {
        terminal.error(error);
        return Exit.INFRASTRUCTURE;
    }

    private String summary(Decision decision) {
        var lines = new StringJoiner("\n");
        lines.add(decision.judgment() + (decision.failureClass() == null ? "" : " (" + decision.failureClass() + ")"));
        decision.explanation().forEach(line -> lines.add("  " + Text.line(line)));
        return lines.add("Report: " + Text.line(Path.of(out, "report.html").toString()))
                .toString();
    }
}
