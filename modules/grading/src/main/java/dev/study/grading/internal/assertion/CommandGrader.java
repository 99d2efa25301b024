package dev.study.grading.internal.assertion;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.study.core.KeptFile;
import dev.study.core.Scenario;
import dev.study.core.StudyException;
import dev.study.core.internal.dataset.FieldTemplate;
import dev.study.core.internal.dataset.RowFields;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.SecretRedactor;
import dev.study.process.internal.DeclaredCommand;
import dev.study.process.internal.LaunchSpec;
import dev.study.process.internal.ProcessResult;
import dev.study.process.internal.ProcessRunner;
import dev.study.process.internal.ScratchFolder;
import dev.study.process.internal.capture.GeneratedFiles;
import dev.study.spi.Node;
import dev.study.spi.internal.Text;
import java.io.FileInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The assertion {@code command}: a program reads a trial as JSON, and prints {@code {verdict, score, reason}}. */
final class CommandGrader implements Grader {
    private static final long DEFAULT_TIMEOUT = 60_000;
    private static final long MOST_OUTPUT = 1 << 20;
    private static final Pattern VARIABLE = Pattern.compile("[A-Za-z_]\\w*");
    private static final Pattern CODE_FOLLOWS =
            Pattern.compile("(?:.*/)?(?:(?:ba|da|z|k)?sh|python[\\d.]*|node|ruby|perl) (?:-\\w*[ce]|--eval)");

    private final DeclaredCommand argv;
    private final GraderPathRelativizer paths;
    private final Duration timeout;
    private final Map<String, String> parent;
    private final Map<String, String> variables = new HashMap<>();
    private final SecretRedactor secrets = new SecretRedactor();

    CommandGrader(Node assertion, AssertionReader context, Map<String, String> environment) {
        parent = environment;
        argv = DeclaredCommand.read(assertion.get("command"), environment);
        paths = new GraderPathRelativizer(
                assertion.origin().folder(), argv.captured().keySet());
        variables.putAll(GeneratedFiles.variablesFor(assertion.origin().folder()));
        argv.templates().forEach(template -> context.template(template.source()));
        refuseFieldsInCode(assertion.get("command"));
        context.runsProgram(argv.captured());
        timeout = Duration.ofMillis(assertion.get("timeout").duration(DEFAULT_TIMEOUT));
        assertion.get("env").members().forEach((name, value) -> set(value, name, value.text("")));
        for (String name : assertion.get("passEnv").texts()) {
            // A variable that is not set is left out, as a shell would.
            String value = environment.get(name);
            if (value != null) {
                set(assertion.get("passEnv"), name, value);
                secrets.addPassed(value);
            }
        }
    }

    private void set(Node node, String name, String value) {
        if (!VARIABLE.matcher(name).matches()) {
            node.problem(Text.quote(name) + " is not the name of a variable", "use letters, digits and _");
        }
        variables.put(name, value);
    }

    private static void refuseFieldsInCode(Node command) {
        List<Node> words = command.json().isArray() ? command.items() : List.of();
        for (int i = 2; i < words.size(); i++) {
            boolean code = CODE_FOLLOWS
                    .matcher(words.get(0).text("") + " " + words.get(i - 1).text(""))
                    .matches();
            if (code && !new FieldTemplate(words.get(i)).fields().isEmpty()) {
                words.get(i)
                        .problem(
                                "a field inside a script would run as code",
                                "pass it as a word of its own after the script, or read it from the row on standard input");
            }
        }
    }

    @Override
    public Finding grade(GraderInput subject) {
        try (ScratchFolder scratch = ScratchFolder.create()) {
            Map<String, String> environment = scratch.environment(parent);
            environment.putAll(variables);
            var launch = new LaunchSpec(
                    argv.render(field -> RowFields.find(subject.row(), field)), scratch.work(), environment);
            ProcessResult finished =
                    new ProcessRunner(launch).complete(input(subject, scratch.work()), MOST_OUTPUT, timeout);
            argv.changed().ifPresent(file -> {
                throw StudyException.custody("the grader's file " + file
                        + " changed while it was grading, and nothing was stored; grade again");
            });
            // The folder is new each time, and its name would give each grading another id.
            String folder = String.valueOf(scratch.work().getParent());
            return finding(
                    finished,
                    subject,
                    text -> paths.in(
                            secrets.redact(text).replace(folder + "/work/", "").replace(folder, ".")));
        } catch (IOException e) {
            return Finding.unknown("the grader could not be run: " + Text.reason(e));
        }
    }

    /** It names no arm, so that a grader cannot favour one. */
    private static byte[] input(GraderInput subject, Path folder) throws IOException {
        Scenario scenario = subject.trial().scenario();
        ObjectNode input = Json.object()
                .put("scenario", scenario.id())
                .put("goal", subject.goal().goal());
        input.set("row", scenario.row());
        if (subject.rule().scale() != null) {
            input.set("scale", Json.of(subject.rule().range()));
        }
        scenario.goals().stream()
                .filter(goal -> goal.id().equals(subject.goal().goal()))
                .forEach(goal -> input.set("input", goal.input()));
        input.set("output", subject.output());
        input.set("product", Json.of(requireNonNull(subject.goal().product())));
        input.set(
                "evidence",
                Json.of(subject.trial().evidence().stream()
                        .filter(row -> subject.covers(row.goal()))
                        .toList()));
        // Apart from the working folder, where an interpreter might take an arm's file for a module of its own.
        Path kept = folder.resolve("files");
        ObjectNode files = input.putObject("files");
        for (KeptFile file : subject.trial().attempt().files()) {
            Path copy = kept.resolve(file.path()).normalize();
            if (file.blob() != null && copy.startsWith(kept)) {
                Files.createDirectories(requireNonNull(copy.getParent()));
                Files.copy(subject.store().blobs().apply(file.blob()), copy);
                files.put(file.path(), folder.relativize(copy).toString());
            }
        }
        // It holds the output twice, and a buffer that grows in memory would hold that several times over.
        Path spool = folder.resolve("input.json");
        Json.MAPPER.writeValue(spool, input);
        Files.writeString(spool, "\n", StandardOpenOption.APPEND);
        // Files.readAllBytes would leave each thread with a direct buffer of the same size.
        try (var in = new FileInputStream(spool.toFile())) {
            return in.readAllBytes();
        } finally {
            Files.delete(spool);
        }
    }

    private Finding finding(ProcessResult finished, GraderInput subject, UnaryOperator<String> clean) {
        if (finished.ending() == ProcessResult.Ending.TIMED_OUT) {
            return Finding.unknown("the grader did not end within its timeout of " + timeout.toMillis() + " ms");
        }
        if (!finished.succeeded()) {
            // It is cleaned first, or the length of its paths would decide where it is cut.
            var cleaned = new ProcessResult(
                    finished.ending(),
                    finished.exit(),
                    finished.stdout(),
                    finished.printed(),
                    secrets.redactError(clean.apply(finished.stderr())));
            return Finding.unknown("the grader " + cleaned.describe());
        }
        String printed = new String(finished.stdout(), UTF_8);
        JsonNode answer = Json.parseOrMissing(printed);
        Optional<Finding> read = GraderReplyParser.read(answer, subject.rule());
        return read.map(finding -> new Finding(
                        finding.verdict(), Text.printable(clean.apply(finding.reason())), List.of(), finding.score()))
                .orElseGet(() -> Finding.unknown("the grader printed " + Text.quote(clean.apply(printed.strip()))
                        + ", not {verdict: achieved, unsuccessful or unknown, score: "
                        + subject.rule().range() + ", reason}"));
    }
}
