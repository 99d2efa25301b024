package dev.study.drivers.internal.workspace;

import static java.util.Objects.requireNonNull;

import dev.study.core.Scenario;
import dev.study.core.StudyException;
import dev.study.core.internal.dataset.FieldTemplate;
import dev.study.core.internal.dataset.RowFields;
import dev.study.core.internal.driver.Driver;
import dev.study.core.internal.driver.StudyDeclaration;
import dev.study.core.internal.driver.TrialContext;
import dev.study.core.internal.io.Json;
import dev.study.process.internal.DeclaredCommand;
import dev.study.process.internal.ScratchFolder;
import dev.study.process.internal.container.Container;
import dev.study.process.internal.container.ContainerRelay;
import dev.study.process.internal.container.ContainerSettings;
import dev.study.process.internal.container.DeclaredContainer;
import dev.study.process.internal.environment.Environment;
import dev.study.process.internal.sandbox.SandboxToolchain;
import dev.study.spi.Node;
import dev.study.spi.ReferencedFiles;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Gives each of an arm's trials a container, with the files that the arm names mounted read-only at their own paths. */
final class ArmContainer implements ArmEnvironment {
    private static final Path EVIDENCE = Path.of("/.study/evidence");

    private final StudyDeclaration declaration;
    private final DeclaredContainer declared;
    private final Optional<ContainerTasks> tasks;
    private final SandboxToolchain toolchain;
    private final Set<Path> named = new TreeSet<>();
    private final Set<Path> imported = new TreeSet<>();
    private final Map<String, String> runtimeFiles = new TreeMap<>();
    private final Map<String, String> captured = new TreeMap<>();
    private boolean refused;

    ArmContainer(Node arm, StudyDeclaration declaration, Optional<ContainerTasks> tasks) {
        this.declaration = declaration;
        this.tasks = tasks;
        declared = new DeclaredContainer(
                declaration.root().get(DeclaredContainer.KEY),
                arm.get(DeclaredContainer.KEY),
                declaration.environment());
        if (tasks.isEmpty()) {
            declared.requireImage();
        }
        refused = tasks.isEmpty() ? !declared.usable() : declared.engine().isEmpty();
        toolchain = SandboxToolchain.read(arm.get("runtime"), declaration.environment())
                .required();
        toolchain.captureOwnFiles().forEach(runtimeFiles::putAll);
        toolchain.paths().forEach(this::show);
        if (arm.has("java")) {
            arm.get("java")
                    .problem("a java arm cannot run in a container", "start it as a worker, with the image's java");
        } else if (arm.has("command") || arm.has("worker")) {
            ContainerRelay.problem().ifPresent(why -> arm.problem(why, "study doctor says what this machine has"));
        }
    }

    @Override
    public boolean hasOwnFiles() {
        return true;
    }

    @Override
    public boolean confines() {
        return true;
    }

    @Override
    public DeclaredCommand command(Node node, Map<String, String> lookup, boolean filledFolder) {
        DeclaredCommand argv = DeclaredCommand.inContainer(node);
        argv.files().forEach(this::show);
        argv.modules().forEach(module -> imported.add(module.toAbsolutePath().normalize()));
        return argv;
    }

    @Override
    public DeclaredCommand setup(Node node, Map<String, String> lookup, boolean filledFolder) {
        return command(node, lookup, filledFolder);
    }

    @Override
    public void show(Path path) {
        named.add(path.toAbsolutePath().normalize());
    }

    @Override
    public Map<String, String> variables() {
        return toolchain.environment();
    }

    @Override
    public ObjectNode definition() {
        ObjectNode container = declared.definition(DeclaredContainer.AGENT);
        tasks.ifPresent(own -> container.setAll(own.definition(declared)));
        return Json.object().set(DeclaredContainer.KEY, container).set("runtime", toolchain.definition());
    }

    @Override
    public List<FieldTemplate> templates() {
        return Stream.concat(declared.templates().stream(), tasks.stream().flatMap(each -> each.templates().stream()))
                .toList();
    }

    private ContainerSettings settings(Function<String, JsonNode> row) throws IOException {
        return tasks.isPresent()
                ? tasks.get().settings(row, declared)
                : declared.settings(DeclaredContainer.AGENT, row, Optional.empty());
    }

    /** After one image has failed no other is tried, since a broken engine would make each wait. */
    @Override
    public void check(Scenario scenario) {
        if (!refused
                && declared.templates().stream().allMatch(each -> each.check(scenario.id(), scenario.row(), Set.of()))
                && tasks.stream()
                        .allMatch(own -> own.check(field -> RowFields.find(scenario.row(), field), declared))) {
            try {
                captured.putAll(digests(scenario));
            } catch (IOException e) {
                refused = true;
                declared.noteUnready("the image of scenario " + Text.quote(scenario.id()), e);
            }
        }
    }

    private Map<String, String> digests(Scenario scenario) throws IOException {
        Function<String, JsonNode> row = field -> RowFields.find(scenario.row(), field);
        ContainerSettings settings = settings(row);
        Map<String, String> digests = new TreeMap<>(runtimeFiles);
        if (tasks.isPresent()) {
            digests.put("(task " + scenario.id() + ")", tasks.get().digest(row, declared));
        }
        boolean shared = templates().isEmpty();
        digests.put("(container" + (shared ? "" : " of " + scenario.id()) + ")", settings.digest());
        return digests;
    }

    @Override
    public Map<String, String> captured() {
        return captured;
    }

    @Override
    public Map<String, String> captured(Scenario scenario) {
        try {
            return digests(scenario);
        } catch (IOException e) {
            throw StudyException.config("an image is not ready: " + Text.reason(e));
        }
    }

    /** A mount shows all that is in it, so none may hold an answer. */
    @Override
    public void start(Driver.RunContext run) {
        ReferencedFiles files = declaration.root().origin().referencedFiles();
        Set<Path> hidden = new TreeSet<>(files.exposure().ofGraders());
        named.forEach(path -> hidden.remove(real(path)));
        files.withheld().forEach(path -> hidden.add(real(path)));
        hidden.add(real(run.result()));
        for (Path mount : mounted().toList()) {
            Path shown = real(mount);
            hidden.stream()
                    .filter(path -> path.startsWith(shown) || shown.startsWith(path))
                    .findFirst()
                    .ifPresent(path -> {
                        throw StudyException.config(
                                "mounting " + Text.quote(mount.toString()) + " would show the arm "
                                        + Text.quote(path.toString())
                                        + "\n  fix: keep the arm's files apart from the dataset, the graders' files and the results");
                    });
        }
    }

    private Stream<Path> mounted() {
        return Stream.concat(named.stream(), imported.stream()).distinct();
    }

    private static Path real(Path path) {
        try {
            return path.toRealPath();
        } catch (IOException absent) {
            return path.toAbsolutePath().normalize();
        }
    }

    @Override
    public Environment outsideTrial(ScratchFolder scratch) throws IOException {
        throw new IOException("a worker in a container runs only trials, and cannot validate or grade");
    }

    @Override
    public Opened open(ScratchFolder scratch, TrialContext trial, Optional<GatewayTunnel> gateway) throws IOException {
        List<Container.Mount> mounts = new ArrayList<>();
        mounted().forEach(path -> mounts.add(new Container.Mount(path, path, false)));
        if (gateway.isPresent()) {
            // The container's user may be anyone. The scratch folder above keeps the host's users out.
            scratch.temporary().toFile().setWritable(true, false);
            mounts.add(new Container.Mount(scratch.temporary(), EVIDENCE, true));
        }
        Container container = declared.engine()
                .orElseThrow()
                .start(
                        settings(trial::field),
                        mounts,
                        gateway.map(tunnel -> new ContainerRelay(tunnel.relay().port(), tunnel.socket())),
                        tasks.map(ContainerTasks::preparation).orElse("true"));
        try {
            if (requireNonNull(scratch.work().toFile().list()).length > 0) {
                container.copyIn(scratch.work(), container.settings().workdir());
            }
            return new Running(
                    container,
                    scratch,
                    tasks.isPresent() ? Optional.of(tasks.get().open(trial, container, declared)) : Optional.empty());
        } catch (IOException | RuntimeException e) {
            container.close();
            throw e;
        }
    }

    private final class Running implements Opened {
        private final Container container;
        private final ScratchFolder scratch;
        private final Optional<ContainerTasks.InTrial> task;

        Running(Container container, ScratchFolder scratch, Optional<ContainerTasks.InTrial> task) {
            this.container = container;
            this.scratch = scratch;
            this.task = task;
        }

        @Override
        public Environment environment() {
            return container;
        }

        @Override
        public Path inside(Path path) {
            return path.equals(scratch.work())
                    ? container.settings().workdir()
                    : EVIDENCE.resolve(scratch.temporary().relativize(path));
        }

        /** The image has its own home, locale and {@code PATH}, to which the runtime's executables are added. */
        @Override
        public Map<String, String> variables(Map<String, String> onHost) {
            Map<String, String> usual = scratch.environment(declaration.environment());
            Map<String, String> variables = new HashMap<>(onHost);
            variables
                    .entrySet()
                    .removeIf(variable -> variable.getKey().matches("HOME|TMPDIR|LANG|LANGUAGE|LC_\\w+")
                            && variable.getValue().equals(usual.get(variable.getKey())));
            String searchPath = variables.getOrDefault("PATH", "");
            if (searchPath.equals(toolchain.environment().get("PATH"))
                    && searchPath.endsWith(SandboxToolchain.SYSTEM_PATH)) {
                ContainerSettings settings = container.settings();
                variables.put(
                        "PATH",
                        searchPath.substring(0, searchPath.length() - SandboxToolchain.SYSTEM_PATH.length())
                                + settings.variables()
                                        .getOrDefault("PATH", settings.image().searchPath()));
            }
            task.ifPresent(own -> own.variables().forEach(variables::putIfAbsent));
            return variables;
        }

        @Override
        public void closing() throws IOException {
            if (task.isPresent()) {
                task.get().closing();
            }
        }
    }
}
