package dev.study.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.study.api.Evaluated;
import dev.study.api.Evaluation;
import dev.study.core.Control;
import dev.study.core.StudyException;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.ShellQuoting;
import dev.study.evaluator.Decision;
import dev.study.evaluator.internal.manifest.ManifestWriter;
import dev.study.spi.internal.Text;
import java.io.OutputStream;
import java.io.PrintStream;
import java.math.RoundingMode;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.node.ObjectNode;

/** {@code study evaluate}: judges delivered code against its requirements. */
@Command(
        description = "Judge delivered code against its requirements, in a sandbox.",
        customSynopsis = {
            "study evaluate [OPTIONS] MANIFEST DIR",
            "       study evaluate [OPTIONS] --spec FILE --model MODEL DELIVERY [DIR]"
        },
        footer = "%nExit: 0 pass, 1 fail, 2 infrastructure, 3 indeterminate, 64 bad manifest.")
final class EvaluateVerb implements Verb {
    private static final DateTimeFormatter STAMP =
            DateTimeFormatter.ofPattern("yyyyMMdd-HHmmss", Locale.ROOT).withZone(ZoneOffset.UTC);

    @Parameters(
            index = "0",
            paramLabel = "MANIFEST",
            description = "A YAML or JSON file, kept apart from the delivery. With --spec, the delivery.")
    String manifest = "";

    @Parameters(index = "1", arity = "0..1", paramLabel = "DIR", description = "A new folder for the record.")
    String out = "";

    @Option(
            names = "--spec",
            paramLabel = "FILE",
            description = "The requirements. The manifest is then written for you, beside DIR.")
    @Nullable
    String spec;

    @Option(
            names = "--model",
            paramLabel = "MODEL",
            description = "With --spec, the provider/name that collects and judges.")
    @Nullable
    String model;

    @Option(
            names = "--prepare",
            paramLabel = "COMMAND",
            description =
                    "With --spec, installs the delivery, such as \"npm ci\". It runs on a copy, with your network.")
    List<String> prepare = new ArrayList<>();

    @Option(
            names = "--start",
            paramLabel = "COMMAND",
            description = "With --spec, starts its server, such as \"npm start\".")
    @Nullable
    String start;

    @Option(names = "--exclude", paramLabel = "GLOB", description = "With --spec, what to leave out of the delivery.")
    List<String> exclude = new ArrayList<>();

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
    public int run(CommandContext terminal) {
        if (spec == null && model == null) {
            if (!prepare.isEmpty() || start != null || !exclude.isEmpty()) {
                throw StudyException.config(
                        "--prepare, --start and --exclude go with --spec\n  fix: in a manifest, write prepare, services and exclude");
            }
            if (out.isEmpty()) {
                throw StudyException.config(
                        "a new folder for the record is missing\n  fix: study evaluate MANIFEST DIR");
            }
            return evaluate(terminal, decision -> {});
        }
        if (spec == null || model == null || artifact != null) {
            throw StudyException.config(
                    "--spec and --model go together, and without --artifact\n  fix: study evaluate --spec SPEC.md --model provider/name DELIVERY");
        }
        Path delivery = terminal.path(manifest);
        if (out.isEmpty()) {
            Path here = terminal.path(".").toAbsolutePath().normalize();
            Path top = delivery.toAbsolutePath().normalize();
            // From inside the delivery, which is never changed, the record goes beside it.
            out = (here.startsWith(top) ? here.relativize(top.resolve("..").normalize()) + "/" : "") + "evaluation-"
                    + STAMP.format(Instant.now());
        }
        out = Path.of(out).normalize().toString();
        manifest = out + ".manifest.json";
        ManifestWriter.write(
                terminal.path(manifest),
                terminal.path(spec),
                model,
                delivery,
                new ManifestWriter.Setup(prepare, start, exclude));
        try {
            List<String> reasons = new ArrayList<>();
            int exit = evaluate(terminal, decision -> reasons.addAll(decision.explanation()));
            terminal.err().println("Manifest: " + Text.line(manifest));
            if (reasons.stream().anyMatch(reason -> reason.contains("execution.derivedDirectories"))) {
                terminal.err().println(allowingChanges());
            }
            return exit;
        } catch (StudyException refused) {
            // The corrected command would be refused if this manifest were still there.
            terminal.path(manifest).toFile().delete();
            throw refused;
        }
    }

    /** No flag lets a delivery change its own files, so the way on is through the manifest that was written. */
    private String allowingChanges() {
        return "  fix: to let the delivery change FILE, add this line after the manifest's first {\n"
                + "    \"execution\": {\"derivedDirectories\": [\"FILE\"]},\n  then: study evaluate "
                + (noModel ? "--no-model " : "")
                + Text.line(ShellQuoting.path(manifest) + " " + ShellQuoting.path(out + "-2"));
    }

    private int evaluate(CommandContext terminal, Consumer<Decision> decided) {
        var control = new Control();
        Evaluation evaluation = Evaluation.of(terminal.path(manifest))
                .named(manifest)
                .environment(terminal.environment())
                .control(control);
        evaluation = artifact == null ? evaluation : evaluation.artifact(terminal.path(artifact));
        evaluation = retainTo == null ? evaluation : evaluation.retainTo(terminal.path(retainTo));
        Evaluation chosen = noModel ? evaluation.noModel() : evaluation;
        // One Ctrl-C stops it, so there is nothing to say of a second.
        Runnable restore =
                terminal.interrupts().apply(control, new PrintStream(OutputStream.nullOutputStream(), false, UTF_8));
        try {
            Supplier<Evaluated> work = () -> {
                Evaluated evaluated = chosen.run(terminal.path(out));
                decided.accept(evaluated.decision());
                return evaluated;
            };
            return print(terminal, out, work, control);
        } finally {
            restore.run();
        }
    }

    /** Prints the decision of the record that is written to {@code out}, and gives its exit code. */
    static int print(CommandContext terminal, String out, Supplier<Evaluated> work, Control control) {
        Evaluated evaluated;
        try {
            evaluated = work.get();
        } catch (StudyException e) {
            if (e.code() == StudyException.Code.CONFIG) {
                throw e;
            }
            return broken(terminal, e);
        } catch (RuntimeException e) {
            return broken(terminal, StudyException.fault(Text.reason(e)));
        }
        Decision decision = evaluated.decision();
        ObjectNode document =
                Json.object().put("path", evaluated.path().toString()).put("seal", evaluated.seal());
        terminal.document(document.setAll((ObjectNode) Json.of(decision)), "verify", out);
        terminal.out().flush();
        terminal.err().println(summary(decision, out));
        return control.draining() && decision.execution() == Decision.Execution.INTERRUPTED
                ? ExitCodes.INTERRUPTED
                : decision.exit();
    }

    /** The usual code for a fault is 1, which here would blame the delivery. */
    private static int broken(CommandContext terminal, StudyException error) {
        terminal.error(error);
        return ExitCodes.INFRASTRUCTURE;
    }

    private static String summary(Decision decision, String out) {
        var lines = new StringJoiner("\n");
        lines.add(decision.judgment() + (decision.failureClass() == null ? "" : " (" + decision.failureClass() + ")"));
        decision.explanation().forEach(line -> lines.add("  " + Text.line(line)));
        Decision.Cost used = decision.usage();
        if (used.tokens() > 0) {
            lines.add("Used: " + Text.count(used.tokens(), "token")
                    + (used.usd() == null
                            ? ", at an unknown price"
                            : ", $" + used.usd().setScale(2, RoundingMode.UP)));
        }
        return lines.add("Report: " + Text.line(Path.of(out, "report.html").toString()))
                .toString();
    }
}
