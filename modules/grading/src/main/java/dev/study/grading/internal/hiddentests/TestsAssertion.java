package dev.study.grading.internal.hiddentests;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.study.core.internal.dataset.FieldTemplate;
import dev.study.core.internal.dataset.RowFields;
import dev.study.core.internal.io.Json;
import dev.study.grading.Verdict;
import dev.study.grading.internal.assertion.AssertionReader;
import dev.study.grading.internal.assertion.Finding;
import dev.study.grading.internal.assertion.Grader;
import dev.study.grading.internal.assertion.GraderInput;
import dev.study.grading.internal.assertion.GraderKind;
import dev.study.process.internal.ExecutableFinder;
import dev.study.process.internal.LaunchSpec;
import dev.study.process.internal.ScratchFolder;
import dev.study.process.internal.capture.FolderListing;
import dev.study.process.internal.container.ContainerSandbox;
import dev.study.process.internal.container.DeclaredContainer;
import dev.study.process.internal.sandbox.MissingPrerequisiteDetector;
import dev.study.process.internal.sandbox.Sandbox;
import dev.study.process.internal.sandbox.SandboxException;
import dev.study.process.internal.sandbox.SandboxPreflight;
import dev.study.process.internal.sandbox.SandboxRunResult;
import dev.study.process.internal.sandbox.SandboxToolchain;
import dev.study.process.internal.services.ServiceValueReader;
import dev.study.spi.Node;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.StringNode;

/**
 * The {@code tests} assertion: runs hidden tests on a trial's kept files and output in a fresh sandbox, and requires
 * proof that they ran to their end.
 */
public final class TestsAssertion implements Grader {
    private static final String NAME = "tests";
    private static final String OUTPUT = "output";
    private static final String PROOF = "proof";
    private static final String INSTALL = "; install it, or name it under runtime";
    private static final long LARGEST_SEARCHED = 4 << 20;
    private static final Path WORK = Path.of("/work");
    private static final long DEFAULT_TIMEOUT = 60_000;
    private static final SecureRandom RANDOM = new SecureRandom();

    private final Path studyFolder;
    private final HiddenTestFiles files;
    private final Map<String, FieldTemplate> written = new LinkedHashMap<>();
    private final Optional<FieldTemplate> stdin;
    private final List<FieldTemplate> command = new ArrayList<>();
    private final Optional<JunitReportCheck> junit;
    private final TestNames skips;
    private final TestNames required;
    private final TestRunnerConfigChanges config;
    private final boolean proves;
    private final Duration timeout;
    private final Sandbox sandbox;
    private final Map<String, String> variables;
    private final List<List<String>> requires;
    private final Optional<DeclaredContainer> container;
    private boolean requiresMet;

    public static GraderKind kind(Map<String, String> environment, Path studyFolder) {
        return new GraderKind(
                NAME,
                List.of("timeout", "extract", "pointer"),
                (node, context) -> new TestsAssertion(node, context, environment, studyFolder));
    }

    private TestsAssertion(Node assertion, AssertionReader context, Map<String, String> environment, Path studyFolder) {
        this.studyFolder = studyFolder;
        Node tests = assertion
                .get(NAME)
                .only(
                        "files",
                        "write",
                        "stdin",
                        "command",
                        "junit",
                        "skips",
                        "require",
                        "requires",
                        "allowConfig",
                        "timeout",
                        "container",
                        "runtime");
        for (String key : List.of("files", "write", "command", "junit", "runtime")) {
            if (namesProof(tests.get(key))) {
                tests.get(key)
                        .problem(
                                "{{proof}} in " + key + " would give the secret away to the tested code",
                                "use it only in stdin");
            }
        }
        files = new HiddenTestFiles(tests.get("files"), context);
        tests.get("write")
                .members()
                .forEach((name, text) -> written.put(inside(name, text), context.template(text, OUTPUT, PROOF)));
        stdin = Optional.of(tests.get("stdin"))
                .filter(Node::present)
                .map(text -> context.template(text, OUTPUT, PROOF));
        readCommand(tests.required("command", "[python3, \"-\"]"), context);
        junit = Optional.of(tests.get("junit")).filter(Node::present).map(JunitReportCheck::new);
        proves = namesProof(tests.get("stdin"));
        if (!proves && junit.isEmpty()) {
            tests.problem(
                    "the tests give no proof that they ran to their end, and exit 0 is none",
                    "add junit: report.xml, or have stdin print {{proof}} as its last line");
        }
        skips = new TestNames(tests.get("skips"), context);
        required = new TestNames(tests.get("require"), context);
        for (String key : List.of("skips", "require")) {
            boolean any =
                    key.equals("skips") && tests.get(key).json().asString("").equals(TestResults.ANY);
            if (junit.isEmpty() && tests.has(key) && !any) {
                tests.get(key)
                        .problem(
                                Text.quote(key) + " names tests, and only a report shows those",
                                "add junit: report.xml");
            }
        }
        requires = ServiceValueReader.commands(tests.get("requires"));
        config = new TestRunnerConfigChanges(tests.get("allowConfig"), studyFolder);
        timeout = Duration.ofMillis(
                (tests.has("timeout") ? tests : assertion).get("timeout").duration(DEFAULT_TIMEOUT));
        SandboxToolchain toolchain =
                SandboxToolchain.read(tests.get("runtime"), environment).required();
        toolchain.captureOwnFiles().forEach(context::runsProgram);
        sandbox = Sandbox.create().loopback().with(toolchain).apartFrom(studyFolder);
        variables = junit.isPresent() ? NodeJsEarlyExitGuard.variables(toolchain) : Map.of();
        container = ContainerSandbox.declaredIn(tests, environment);
        if (container.isEmpty()) {
            SandboxPreflight.problem(false)
                    .ifPresent(why -> tests.problem(why, "study doctor says what this machine has"));
        } else if (container.get().usable()) {
            TestImages.prepare(container.get(), context);
        }
    }

    private static boolean namesProof(Node node) {
        return new FieldTemplate(node).fields().contains(PROOF);
    }

    private void readCommand(Node words, AssertionReader context) {
        if (words.json().isString() || (words.json().isArray() && words.json().isEmpty())) {
            words.problem(
                    "\"command\" must be a list of words, since no shell reads it",
                    "write [program, argument, ...], or [sh, -c, \"...\"] for a shell");
            return;
        }
        words.texts();
        words.items().forEach(word -> command.add(context.template(word, OUTPUT, PROOF)));
    }

    /** A declared name, which must lie in the tests' folder. */
    static String inside(String name, Node where) {
        if (name.isBlank()
                || name.startsWith("/")
                || name.contains("\0")
                || List.of(name.split("/")).contains("..")) {
            where.problem(
                    Text.quote(name) + " names nothing inside the tests' folder",
                    "write a relative path, such as out/report.xml");
        }
        return name.replaceFirst("^(\\./)+", "").replaceFirst("/+$", "");
    }

    /**
     * One run of the command.
     *
     * @param failed the names of the tests that failed
     * @param undone the files of a runner's configuration that it ran without the trial's changes to
     */
    private record Run(Finding finding, List<String> failed, List<String> undone) {
        Run(Finding finding) {
            this(finding, List.of(), List.of());
        }
    }

    /** A trial's own configuration of a runner earns no pass, and leaving it out causes no failure. */
    @Override
    public Finding grade(GraderInput subject) {
        Run run = run(subject, true, required.in(subject.row()));
        if (run.undone().isEmpty() || run.finding().verdict() != Verdict.UNSUCCESSFUL) {
            return run.finding();
        }
        List<String> names = Stream.concat(required.in(subject.row()).stream(), run.failed().stream())
                .toList();
        if (run(subject, false, names).finding().verdict() != Verdict.ACHIEVED) {
            return run.finding();
        }
        return Finding.unknown("the tests pass only with the trial's own "
                        + Text.quote(run.undone().get(0))
                        + (run.undone().size() > 1
                                ? " and " + Text.count(run.undone().size() - 1, "other file")
                                : "")
                        + ", which can choose what runs; supply yours under files, or name it under allowConfig."
                        + " Without it, " + run.finding().reason())
                .withOutput(run.finding().output());
    }

    private Run run(GraderInput subject, boolean undoConfig, List<String> mustPass) {
        byte[] random = new byte[16];
        RANDOM.nextBytes(random);
        // It begins with a letter, so that no language reads it as a number.
        String proof = "proof" + HexFormat.of().formatHex(random);
        Function<String, JsonNode> values = values(subject, subject.output(), proof);
        List<String> argv = argv(values);
        Path work = null;
        List<String> undone = List.of();
        try (ScratchFolder scratch = ScratchFolder.create()) {
            Optional<ContainerSandbox> image = container.isPresent()
                    ? Optional.of(ContainerSandbox.of(container.get(), field -> RowFields.find(subject.row(), field)))
                    : Optional.empty();
            Optional<String> unmet = image.isPresent() ? image.get().unmet(requires) : unmetRequirement();
            if (unmet.isPresent()) {
                return new Run(Finding.unknown("the sandbox lacks what the tests require: " + unmet.get()));
            }
            work = ScratchFolder.folder();
            layOutTests(subject, work, values);
            var nodeFiles = new NodeJsTestFileClassifier(subject, work);
            List<TestRunnerConfigChanges.Change> changes = undoConfig ? config.changes(subject, work) : List.of();
            undone = changes.stream().map(TestRunnerConfigChanges.Change::path).toList();
            TestRunnerConfigChanges.layWithout(changes, work, overlay -> files.copyWork(subject, studyFolder, overlay));
            Sandbox confined = sandbox.write(work, WORK);
            Optional<Path> original = KeptFileRestorer.originalPath(subject);
            if (original.isPresent()) {
                confined = confined.write(work, original.get());
            }
            if (junit.isPresent()) {
                junit.get().clear(work);
                confined = NodeJsEarlyExitGuard.addTo(
                        confined, scratch.work(), nodeFiles.hidden().stream().map(WORK::resolve));
            }
            ExecutableFinder.awaitWritten();
            var launch = new LaunchSpec(argv, WORK, variables);
            byte[] input = input(values).getBytes(UTF_8);
            SandboxRunResult outcome = image.isPresent()
                    ? image.get().run(confined, launch, input, timeout)
                    : confined.run(launch, input, timeout);
            List<String> excused = skips.in(subject.row());
            Optional<JunitReportCheck.Reading> reading = junit.isPresent() && outcome.exited()
                    ? Optional.of(junit.get().judge(work, nodeFiles, excused, mustPass))
                    : Optional.empty();
            Finding finding = new TestRunVerdict(timeout, proves).of(outcome, proof, reading);
            if (finding.verdict() == Verdict.ACHIEVED) {
                finding = TestRunVerdict.doubt(outcome, reading, excused, scratch.work())
                        .map(Finding::unknown)
                        .orElse(finding);
            }
            Optional<String> lacking = image.isEmpty() && outcome.exited() && finding.verdict() == Verdict.UNSUCCESSFUL
                    ? lacking(subject, outcome)
                    : Optional.empty();
            finding = lacking.isPresent()
                    ? Finding.unknown("the sandbox has no " + lacking.get() + INSTALL)
                    : KeptFileRestorer.unlessFilesDiffer(subject, finding);
            return new Run(
                    finding.withOutput(TestOutput.of(outcome).replace(proof, "{{proof}}")),
                    reading.stream()
                            .flatMap(read -> read.results().with(ParsedJunitReport.Status.FAILED).stream())
                            .map(test -> test.owner() + "." + test.name())
                            .toList(),
                    undone);
        } catch (SandboxException e) {
            // A program in the tests' folder is the trial's to deliver.
            if (e.missingProgram() && argv.get(0).indexOf('/') > 0) {
                return new Run(
                        KeptFileRestorer.unlessFilesDiffer(
                                subject, Finding.of(false, "there is no program " + Text.quote(argv.get(0)))),
                        List.of(),
                        undone);
            }
            return new Run(
                    Finding.unknown(e.getMessage() + (e.missingProgram() && container.isEmpty() ? INSTALL : "")));
        } catch (IOException e) {
            return new Run(Finding.unknown("the tests could not be run: " + Text.reason(e)));
        } finally {
            if (work != null) {
                ScratchFolder.remove(work);
            }
        }
    }

    private static Function<String, JsonNode> values(GraderInput subject, JsonNode output, String proof) {
        return FieldTemplate.values(
                Json.object().put(PROOF, proof).set(OUTPUT, output), field -> RowFields.find(subject.row(), field));
    }

    private List<String> argv(Function<String, JsonNode> values) {
        return command.stream().map(word -> Json.text(word.render(values))).toList();
    }

    private String input(Function<String, JsonNode> values) {
        return stdin.map(text -> Json.text(text.render(values))).orElse("");
    }

    /**
     * Writes the tests before the trial's files. A path that is taken is never overwritten, so no file of the trial's
     * can replace a hidden one.
     */
    private void layOutTests(GraderInput subject, Path work, Function<String, JsonNode> values) throws IOException {
        for (Map.Entry<String, FieldTemplate> file : written.entrySet()) {
            Path path = work.resolve(file.getKey());
            String text = Json.text(file.getValue().render(values));
            Files.createDirectories(requireNonNull(path.getParent()));
            Files.write(path, text.getBytes(UTF_8));
            path.toFile().setExecutable(text.startsWith("#!"));
        }
        files.copy(subject.row(), work);
    }

    private synchronized Optional<String> unmetRequirement() throws IOException {
        Optional<String> unmet = requiresMet ? Optional.empty() : MissingPrerequisiteDetector.unmet(sandbox, requires);
        requiresMet = unmet.isEmpty();
        return unmet;
    }

    /** What the tests need and the sandbox lacks. It is settled on the author's files, laid out anew with no trial's. */
    private Optional<String> lacking(GraderInput subject, SandboxRunResult outcome) throws IOException {
        String printed = new String(outcome.finished().stdout(), UTF_8) + "\n"
                + outcome.finished().stderr();
        if (!MissingPrerequisiteDetector.complainedOf(printed)) {
            return Optional.empty();
        }
        Function<String, JsonNode> values = values(subject, StringNode.valueOf(""), "");
        try (ScratchFolder scratch = ScratchFolder.create()) {
            layOutTests(subject, scratch.work(), values);
            Set<String> words = new HashSet<>(words(input(values)));
            List<String> paths = new ArrayList<>(files.namesOfWork(subject, studyFolder));
            for (FolderListing.Entry entry : FolderListing.of(scratch.work(), folder -> {})) {
                paths.add(entry.name());
                if (entry.attributes().isRegularFile() && entry.attributes().size() <= LARGEST_SEARCHED) {
                    words.addAll(words(Files.readString(entry.path(), ISO_8859_1)));
                }
            }
            Set<String> modules = paths.stream()
                    .flatMap(path ->
                            Stream.of(path.replaceFirst("\\.(py|[cm]?js)$", "").split("/")))
                    .collect(Collectors.toSet());
            return MissingPrerequisiteDetector.missing(
                            sandbox, argv(values), scratch.work(), words::contains, modules::contains, printed)
                    .map(missing -> (missing.program() ? "" : "library ") + Text.quote(missing.name()));
        }
    }

    private static List<String> words(String text) {
        return List.of(text.split("[^\\w+]+"));
    }
}
