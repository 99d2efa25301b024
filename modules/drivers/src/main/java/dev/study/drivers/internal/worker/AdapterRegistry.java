package dev.study.drivers.internal.worker;

import static java.util.Objects.requireNonNull;

import dev.study.core.StudyException;
import dev.study.core.internal.driver.ArmFileDigests;
import dev.study.core.internal.driver.Driver;
import dev.study.core.internal.driver.DriverKind;
import dev.study.core.internal.driver.StudyDeclaration;
import dev.study.drivers.internal.closure.CodeCapturer;
import dev.study.drivers.internal.workspace.ArmExtension;
import dev.study.drivers.internal.workspace.ProcessArm;
import dev.study.spi.Node;
import dev.study.spi.internal.Text;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Reads a study's worker, Java and in-process arms, and sends grading requests to their adapters. */
public final class AdapterRegistry implements AutoCloseable {
    private record Kind(String key, Function<Node, Driver> reader) implements DriverKind {
        @Override
        public Driver read(Node arm, StudyDeclaration declaration) {
            return reader.apply(arm);
        }
    }

    private final StudyDeclaration declaration;
    private final ArmExtension extension;
    private final Map<String, InProcessArm> inProcess;
    private final Map<Node, AdapterDriver> read = new LinkedHashMap<>();

    /** What the study names for each grader besides its own files, any of which it may load. */
    private final Map<Node, ArmFileDigests> imports = new HashMap<>();

    /** Graders that are waiting for more work, since starting one costs far more than a judgment does. */
    private final Map<Node, Queue<OutOfTrialWorker>> graders = new ConcurrentHashMap<>();

    private volatile boolean closed;

    public AdapterRegistry(StudyDeclaration declaration, ArmExtension extension, Map<String, InProcessArm> inProcess) {
        this.declaration = declaration;
        this.extension = extension;
        this.inProcess = inProcess;
    }

    /** The drivers to plan the study with. */
    public List<DriverKind> kinds() {
        List<DriverKind> kinds =
                new ArrayList<>(List.of(new Kind("worker", this::readWorker), new Kind("java", this::readJava)));
        if (arms().values().stream().anyMatch(arm -> arm.has(InProcessArm.KEY))) {
            kinds.add(new Kind(InProcessArm.KEY, this::readInProcess));
        }
        return kinds;
    }

    private Driver readWorker(Node arm) {
        var processes = new ProcessArm(arm, declaration, CommandWorkerProgram.KEYS, extension);
        return noted(
                arm, new WorkerDriver(processes, CommandWorkerProgram.read(declared(arm), processes), declared(arm)));
    }

    private Driver readJava(Node arm) {
        var processes = new ProcessArm(arm, declaration, JavaWorkerProgram.KEYS, extension);
        return noted(
                arm, new WorkerDriver(processes, new JavaWorkerProgram(arm, declaration, processes), declared(arm)));
    }

    private Driver readInProcess(Node arm) {
        InProcessArm code = inProcess.get(arm.name());
        if (code == null) {
            arm.problem(
                    "arm " + Text.quote(arm.name()) + " was an object in the program that ran the study",
                    "run the study again from that program");
            throw StudyException.config(declaration.problems().describe());
        }
        return noted(arm, new InProcessDriver(code, arm, declared(arm), extension.read(arm, declaration)));
    }

    private Driver noted(Node arm, AdapterDriver driver) {
        read.put(arm, driver);
        return driver;
    }

    private Map<String, Node> arms() {
        return declaration.root().get("arms").members();
    }

    AdapterDeclaration declared(Node arm) {
        return new AdapterDeclaration(declaration.root(), arm);
    }

    /** Whether an arm's declaration is that of an adapter which can be asked to grade. */
    public static boolean grades(JsonNode arm) {
        return arm.hasNonNull("worker")
                || arm.hasNonNull("java")
                || (arm.has(InProcessArm.KEY)
                        && !arm.path(InProcessArm.KEY).asString("").equals(InProcessArm.Form.FUNCTION.toString()));
    }

    /** Those that have been read, by their declarations. */
    Map<Node, AdapterDriver> byArm() {
        return read;
    }

    StudyDeclaration declaration() {
        return declaration;
    }

    /** Reads the arms that can grade, for a caller that does not plan the study. Mistakes are noted on the nodes. */
    public void readGraders() {
        var roots = new CodeCapturer(declaration);
        for (Node arm : new LinkedHashSet<>(arms().values())) {
            if (grades(arm.json())) {
                kinds().stream().filter(kind -> arm.has(kind.key())).forEach(kind -> kind.read(arm, declaration));
                imports.put(arm, roots.of(arm));
            }
        }
    }

    /** Lets the sandboxed ones among the graders read a folder, such as the one that holds the kept files. */
    public void showToGraders(Path folder) {
        for (AdapterDriver adapter : read.values()) {
            if (adapter instanceof WorkerDriver worker && Files.exists(folder)) {
                worker.arm().showInPlace(folder.toAbsolutePath());
            }
        }
    }

    /** Digests of the code of the graders that have been read, by the arm's name and the file's. */
    public Map<String, String> code() {
        Map<String, String> code = new TreeMap<>();
        arms().forEach((name, arm) -> Optional.ofNullable(imports.get(arm))
                .ifPresent(more -> Stream.of(
                                more.agent(),
                                more.assets(),
                                requireNonNull(read.get(arm)).code())
                        .forEach(files -> files.forEach((file, digest) -> code.put(name + ": " + file, digest)))));
        return code;
    }

    /**
     * Sends a {@code grade} request to an arm's adapter, or to the study's first if that arm has none. Several threads
     * may call it.
     *
     * @throws FailureException when the adapter gives no answer
     */
    public JsonNode grade(String armName, ObjectNode request, Duration time) {
        Node own = declaration.root().get("arms").get(armName);
        Node arm = read.containsKey(own) ? own : read.keySet().iterator().next();
        AdapterDriver adapter = requireNonNull(read.get(arm));
        Queue<OutOfTrialWorker> idle = graders.computeIfAbsent(arm, unused -> new ConcurrentLinkedQueue<>());
        OutOfTrialWorker grader = idle.poll();
        if (grader != null && !grader.usable()) {
            grader.close();
            grader = null;
        }
        grader = grader != null ? grader : OutOfTrialWorker.start(adapter, AdapterDriver.Purpose.GRADE);
        try {
            return grader.ask(WorkerFrames.of("grade").setAll(request), time);
        } finally {
            if (grader.usable()) {
                idle.add(grader);
            } else {
                grader.close();
            }
            if (closed) {
                close();
            }
            adapter.changed().or(requireNonNull(imports.get(arm))::changed).ifPresent(file -> {
                throw StudyException.custody("the adapter's file " + file
                        + " changed while it was grading, and nothing was stored; grade again");
            });
        }
    }

    /** Stops the graders. */
    @Override
    public void close() {
        closed = true;
        graders.values()
                .forEach(idle ->
                        Stream.generate(idle::poll).takeWhile(Objects::nonNull).forEach(OutOfTrialWorker::close));
    }
}
