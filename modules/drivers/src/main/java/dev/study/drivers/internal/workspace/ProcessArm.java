package dev.study.drivers.internal.workspace;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.study.core.Cause;
import dev.study.core.Failure;
import dev.study.core.FailureException;
import dev.study.core.Scenario;
import dev.study.core.StudyException;
import dev.study.core.internal.dataset.FieldTemplate;
import dev.study.core.internal.dataset.ScenarioCheck;
import dev.study.core.internal.driver.Driver;
import dev.study.core.internal.driver.StudyDeclaration;
import dev.study.core.internal.driver.TrialContext;
import dev.study.core.internal.io.Json;
import dev.study.process.internal.DeclaredCommand;
import dev.study.process.internal.ExecutableFinder;
import dev.study.process.internal.ScratchFolder;
import dev.study.process.internal.capture.FileTreeSnapshot;
import dev.study.spi.Node;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/** The part of a driver that is the same for every arm whose trials run processes in a folder of their own. */
public final class ProcessArm implements ScenarioCheck {
    public static final List<String> KEYS = List.of(
            "workspace",
            "git",
            "setup",
            "keep",
            "env",
            "passEnv",
            "sandbox",
            "container",
            "runtime",
            "agent",
            "subject");

    /** Linux takes no longer argument or variable. */
    private static final int LONGEST_WORD = 128 * 1024 - 256;

    final ArmEnvironmentVariables variables;
    final Optional<WorkspaceTemplate> workspace;
    final Optional<Path> git;
    final Optional<DeclaredCommand> setup;
    final KeptFileSelector keep;
    final ArmEnvironment environment;
    final ArmExtension.ForArm extension;

    private final Node arm;
    private final Set<String> supplied;
    private final List<DeclaredCommand> commands = new ArrayList<>();
    private final List<FileTreeSnapshot> included = new ArrayList<>();
    private final AtomicReference<String> edited = new AtomicReference<>("");

    /** Reads an arm. {@code ownKeys} are the keys that the caller reads itself. */
    public ProcessArm(Node arm, StudyDeclaration declaration, List<String> ownKeys, ArmExtension extension) {
        this.arm = arm;
        arm.only(
                Stream.of(ownKeys, KEYS, extension.keys()).flatMap(List::stream).toList());
        environment = ArmEnvironment.of(arm, declaration);
        supplied = extension.names();
        variables = new ArmEnvironmentVariables(arm, declaration);
        workspace = Optional.of(arm.get("workspace"))
                .filter(Node::present)
                .map(node -> new WorkspaceTemplate(node, declaration));
        git = readGit(arm.get("git"), declaration);
        setup = Optional.of(arm.get("setup"))
                .filter(Node::present)
                .map(node -> environment.setup(node, variables.forLookup(Map.of()), arm.has("workspace")));
        setup.ifPresent(commands::add);
        keep = new KeptFileSelector(arm.get("keep"));
        this.extension = extension.read(arm, declaration);
    }

    private static Optional<Path> readGit(Node node, StudyDeclaration declaration) {
        if (node.choice("", List.of("fresh")).isEmpty()) {
            return Optional.empty();
        }
        Optional<Path> git =
                ExecutableFinder.find("git", ExecutableFinder.searchPath(declaration.environment()), Path.of(""));
        if (git.isEmpty()) {
            node.problem("git: fresh needs git, which is not on the PATH", "install git");
        }
        return git;
    }

    /** Reads a command of this arm. From then on its templates are checked and its files captured with the rest. */
    public DeclaredCommand command(Node node) {
        DeclaredCommand argv = environment.command(
                node, variables.forLookup(environment.variables()), arm.has("workspace") || arm.has("setup"));
        commands.add(argv);
        return argv;
    }

    /** Counts a file or folder that no command names, such as a classpath entry, among those that the arm runs. */
    public void include(FileTreeSnapshot capture) {
        included.add(capture);
        show(capture.path());
    }

    /** Lets the arm read a file or folder, if it is sandboxed. */
    public void show(Path path) {
        environment.show(path);
    }

    /** Lets it read something large that holds no answers, such as a Java runtime, if it is sandboxed. */
    public void showInPlace(Path path) {
        environment.showInPlace(path);
    }

    /** Whether its processes run in a sandbox or a container. */
    public boolean confined() {
        return environment.confines();
    }

    public boolean inContainer() {
        return environment.hasOwnFiles();
    }

    /** For a process that belongs to no trial. It has no gateway and no row, so a template's fields are empty. */
    public ProcessContext outsideTrial(ScratchFolder scratch) throws IOException {
        Function<String, JsonNode> values = field -> StringNode.valueOf("");
        return new ProcessContext(
                scratch.work(),
                variables.forProcess(scratch, environment.variables(), values),
                values,
                environment.outsideTrial(scratch));
    }

    @Override
    public List<FieldTemplate> templates() {
        return Stream.of(
                        words(),
                        workspace.stream().flatMap(folder -> folder.templates().stream()),
                        environment.templates().stream())
                .flatMap(Function.identity())
                .toList();
    }

    /** The templates of arguments and variables that read the row. */
    private Stream<FieldTemplate> words() {
        return Stream.concat(
                        commands.stream().flatMap(argv -> argv.templates().stream()), variables.templates().stream())
                .filter(template -> !supplied.containsAll(template.fields()));
    }

    @Override
    public void check(Scenario scenario) {
        workspace.ifPresent(folder -> folder.check(scenario));
        environment.check(scenario);
        words().filter(word -> word.check(scenario.id(), scenario.row(), supplied))
                .forEach(word -> {
                    String text = word.text(scenario.row());
                    if (text.contains("\0") || text.getBytes(UTF_8).length > LONGEST_WORD) {
                        String why = text.contains("\0")
                                ? "a NUL character"
                                : "more than " + Text.count(LONGEST_WORD, "byte");
                        word.source()
                                .rowProblem(
                                        "word",
                                        "scenario " + Text.quote(scenario.id()) + " puts " + why
                                                + " in an argument or variable",
                                        "pass that field as the input instead");
                    }
                });
    }

    /** Everything but the caller's own commands, which it adds. */
    public ObjectNode definition() {
        ObjectNode definition = Json.object();
        definition.set("env", variables.definition());
        workspace.ifPresent(folder -> definition.put("workspace", folder.definition()));
        git.ifPresent(unused -> definition.put("git", "fresh"));
        setup.ifPresent(argv -> definition.set("setup", argv.definition()));
        definition.setAll(environment.definition());
        if (arm.has("keep")) {
            definition.set("keep", arm.get("keep").json());
        }
        return definition.setAll(extension.definition());
    }

    /** Digests of the commands' files and of each checked scenario's workspace, whose name ends in a slash. */
    public Map<String, String> captured() {
        Map<String, String> captured = commandFiles();
        workspace.ifPresent(folder -> captured.putAll(folder.captured()));
        captured.putAll(environment.captured());
        return captured;
    }

    public Map<String, String> captured(Scenario scenario) {
        Map<String, String> captured = commandFiles();
        workspace.ifPresent(folder -> captured.putAll(folder.captured(scenario)));
        captured.putAll(environment.captured(scenario));
        return captured;
    }

    public Set<String> fixtures() {
        return workspace.map(folder -> folder.captured().keySet()).orElse(Set.of());
    }

    private Map<String, String> commandFiles() {
        Map<String, String> captured = new TreeMap<>();
        included.forEach(entry -> captured.merge(entry.name(), entry.digest(), String::concat));
        // Two commands may name different files of one name by their absolute paths.
        commands.forEach(argv -> argv.captured()
                .forEach((name, digest) -> captured.merge(
                        name, digest, (one, other) -> one.equals(other) ? one : Json.digest(List.of(one, other)))));
        return captured;
    }

    public Map<String, String> pins() {
        return extension.pins();
    }

    public Map<String, String> addresses() {
        return extension.addresses();
    }

    public Map<String, ?> host() {
        Map<String, Object> host = new TreeMap<>(extension.host());
        commands.forEach(argv -> host.putAll(argv.host()));
        return host;
    }

    public boolean prefersOneAtATime() {
        return extension.prefersOneAtATime();
    }

    public void start(Driver.RunContext run) {
        environment.start(run);
        extension.start(run);
    }

    /** Makes a trial's folder ready for its first goal. Throws {@link FailureException} to fail the trial. */
    public TrialFolder open(TrialContext trial) {
        requireUnedited(trial);
        return TrialFolder.open(this, trial);
    }

    /** Ends the series if a captured file has changed. Call it after a program has run too, since it may have run the edit. */
    public void requireUnedited(TrialContext trial) {
        Optional<String> name = editedFile();
        if (name.isPresent()) {
            throw endSeries(trial, name.get());
        }
    }

    /** Throws {@link StudyException} if a captured file has changed, so that the result is not sealed. */
    public void finish() {
        extension.finish();
        Optional<String> name = editedFile();
        if (name.isPresent()) {
            throw StudyException.custody(message(name.get()) + ", so the result is not sealed; run the study again");
        }
    }

    FailureException endSeries(TrialContext trial, String editedName) {
        edited.compareAndSet("", editedName);
        return trial.endSeries(Failure.of(Cause.INFRASTRUCTURE, message(editedName)));
    }

    /** The name of a captured file that has changed, if one has. */
    public Optional<String> editedFile() {
        return Optional.ofNullable(edited.get())
                .filter(name -> !name.isEmpty())
                .or(() -> commands.stream()
                        .flatMap(argv -> argv.changed().stream())
                        .findFirst())
                .or(() -> included.stream()
                        .flatMap(entry -> entry.changed().stream())
                        .findFirst());
    }

    private static String message(String name) {
        return Text.quote(name) + " changed while the study was running";
    }
}
