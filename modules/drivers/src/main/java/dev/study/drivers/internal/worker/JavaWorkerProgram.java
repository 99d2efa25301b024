package dev.study.drivers.internal.worker;

import dev.study.adapter.internal.AdapterMain;
import dev.study.core.Cause;
import dev.study.core.FailureException;
import dev.study.core.internal.driver.StudyDeclaration;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.plugin.ClassLocation;
import dev.study.drivers.internal.workspace.ProcessArm;
import dev.study.drivers.internal.workspace.ProcessContext;
import dev.study.process.internal.LaunchSpec;
import dev.study.process.internal.capture.FileTreeSnapshot;
import dev.study.process.internal.environment.SandboxEnvironment;
import dev.study.spi.Node;
import dev.study.spi.internal.Text;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.node.ObjectNode;

/**
 * Starts a {@code java: {class, classpath}} arm: a {@code StudyAdapter} in a new JVM, on the same Java runtime as
 * Study.
 */
final class JavaWorkerProgram implements WorkerProgram {
    static final List<String> KEYS = List.of("java", "exclude", "settings");
    private static final Pattern CLASS =
            Pattern.compile("\\p{javaJavaIdentifierStart}[\\p{javaJavaIdentifierPart}.]*(?<!\\.)");

    /** The JVM's own messages would go to stdout, where they are not frames. */
    private static final List<String> FLAGS = List.of(
            "-Xlog:disable",
            "-Xlog:all=warning:stderr",
            "-XX:+DisplayVMOutputToStderr",
            "-XX:-UsePerfData",
            "-Dfile.encoding=UTF-8",
            "-Dstderr.encoding=UTF-8");

    /** The verifier loads classes that a method only mentions, such as the agent's in {@code execute}. */
    private static final List<String> LAZY_LOADING = List.of(
            "-XX:-PrintWarnings",
            "-XX:+IgnoreUnrecognizedVMOptions",
            "-XX:+UnlockDiagnosticVMOptions",
            "-XX:-BytecodeVerificationRemote");

    private static final List<Class<?>> BOOTSTRAP = List.of(AdapterMain.class, JsonParser.class);

    private final String name;
    private final List<FileTreeSnapshot> classpath;
    private final List<String> options;
    private final List<String> excluded;
    private final List<Path> underStudy;

    JavaWorkerProgram(Node arm, StudyDeclaration declaration, ProcessArm processes) {
        Node java = arm.get("java").only("class", "classpath", "exclude", "options");
        name = javaName(java.required("class", "com.example.MyAdapter"), "");
        classpath = AdapterClasspath.read(java.required("classpath", "[target/classes, \"lib/*\"]"));
        classpath.forEach(processes::include);
        processes.showInPlace(Path.of(System.getProperty("java.home")));
        BOOTSTRAP.forEach(type -> ClassLocation.of(type).ifPresent(processes::showInPlace));
        options = java.get("options").texts();
        java.get("options").items().forEach(JavaWorkerProgram::checkOption);
        excluded = Stream.of(java, arm)
                .flatMap(part -> AdapterClasspath.oneOrMore(part.get("exclude")).stream())
                .map(item -> javaName(item, "\\.\\*{0,2}$"))
                .toList();
        underStudy = Stream.of("agent", "subject")
                .map(key -> (arm.has(key) ? arm : declaration.root()).get(key))
                .flatMap(entries -> AdapterClasspath.oneOrMore(entries).stream())
                .filter(entry -> entry.path().isPresent())
                .map(AdapterClasspath::folderOf)
                .toList();
    }

    private static String javaName(Node node, String ending) {
        String name = node.text("").replaceFirst(ending, "");
        if (node.present() && !CLASS.matcher(name).matches()) {
            node.problem(
                    Text.quote(node.text("")) + " is not a Java name",
                    "write it with dots, as in com.example.MyAdapter");
        }
        return name;
    }

    private static void checkOption(Node option) {
        if (!option.text("").matches("(?s)-(D|X(?!bootclasspath)|[ed]a|-add-|-enable-).*")) {
            option.problem(
                    Text.quote(option.text("")) + " is not an option that an adapter's JVM takes",
                    "use -D, -X, -ea, --add-opens=... or --enable-...; code goes on the classpath");
        }
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public ObjectNode definition() {
        ObjectNode definition = Json.object();
        definition
                .putObject("java")
                .put("class", name)
                .set(
                        "classpath",
                        Json.of(classpath.stream().map(FileTreeSnapshot::name).toList()))
                .set("exclude", Json.of(excluded))
                .set("options", Json.of(options));
        return definition;
    }

    @Override
    public boolean validates() {
        return true;
    }

    @Override
    public LaunchSpec launch(ProcessContext context, AdapterDriver.Purpose purpose) {
        List<String> words = new ArrayList<>(
                List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString()));
        words.addAll(FLAGS);
        words.add("-Djava.io.tmpdir=" + context.environment().get("TMPDIR"));
        words.add("-Duser.home=" + context.environment().get("HOME"));
        if (purpose != AdapterDriver.Purpose.TRIAL) {
            words.addAll(LAZY_LOADING);
        }
        // The heap would otherwise be sized by the whole machine.
        if (context.runsIn() instanceof SandboxEnvironment confined) {
            words.add("-XX:MaxRAM=" + 2 * confined.sandbox().conditions().caps().memoryBytes());
        }
        words.addAll(options);
        words.addAll(List.of("-cp", bootstrap(), AdapterMain.class.getName(), name));
        excluded.forEach(prefix -> words.addAll(List.of("--exclude", prefix)));
        for (FileTreeSnapshot entry : classpath) {
            words.addAll(List.of("--entry", entry.path().toString()));
            for (Path part : purpose == AdapterDriver.Purpose.TRIAL ? List.<Path>of() : underStudy) {
                if (entry.path().startsWith(part)) {
                    words.addAll(List.of("--bar", entry.path().toString()));
                } else if (part.startsWith(entry.path())) {
                    words.addAll(List.of("--bar", part.toString()));
                }
            }
        }
        if (purpose == AdapterDriver.Purpose.VALIDATE) {
            words.addAll(List.of("--for", "validate"));
        }
        return new LaunchSpec(words, context.folder(), context.environment());
    }

    private static String bootstrap() {
        return BOOTSTRAP.stream()
                .map(type -> ClassLocation.of(type)
                        .orElseThrow(() -> new FailureException(
                                Cause.INFRASTRUCTURE,
                                "a java arm needs Study's jars as files, not packed in another jar"))
                        .toString())
                .distinct()
                .collect(Collectors.joining(File.pathSeparator));
    }
}
