package dev.study.process.internal.sandbox;

import dev.study.core.internal.io.Json;
import dev.study.process.internal.ExecutableFinder;
import dev.study.process.internal.TelemetryOptOuts;
import dev.study.process.internal.capture.FileTreeSnapshot;
import dev.study.spi.Node;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** A declared {@code runtime}: the executables, paths and variables that a sandbox gets besides the system folders. */
public final class SandboxToolchain {
    /** The {@code PATH} of a sandbox whose toolchain adds nothing. */
    public static final String SYSTEM_PATH = "/usr/local/bin:/usr/bin:/bin";

    private final Node node;
    private final Map<String, String> user;
    private final List<HostMount> mounts = new ArrayList<>();
    private final List<Path> executables = new ArrayList<>();
    private final Map<Node, Path> shown = new LinkedHashMap<>();
    private final List<Node> missing = new ArrayList<>();
    private final Map<String, String> environment = new TreeMap<>();

    private SandboxToolchain(Node node, Map<String, String> user) {
        this.node = node;
        this.user = user;
    }

    /**
     * Reads {@code {executables, readPaths, environment}}, or nothing from a node that is absent. Mistakes are noted on
     * it, but for what is {@link #missing()}.
     *
     * @param user Study's own environment, for the {@code PATH} that names are looked up in, the meaning of {@code ~} and
     *     the opt-outs
     */
    public static SandboxToolchain read(Node node, Map<String, String> user) {
        var toolchain = new SandboxToolchain(node.only("executables", "readPaths", "environment"), user);
        node.get("executables").items().forEach(toolchain::readExecutable);
        node.get("readPaths").items().forEach(toolchain::readPath);
        toolchain.environment.putAll(TelemetryOptOuts.in(user));
        toolchain.environment.put("PATH", toolchain.searchPath());
        node.get("environment").members().forEach(toolchain::readVariable);
        return toolchain;
    }

    private void readExecutable(Node item) {
        String word = item.text("");
        Optional<Path> found = word.contains("/")
                ? path(item).flatMap(path -> ExecutableFinder.find(path.toString(), "", path))
                : ExecutableFinder.find(word, ExecutableFinder.searchPath(user), Path.of(""));
        found.ifPresent(executables::add);
        show(item, found);
    }

    private void readPath(Node item) {
        show(item, path(item).filter(Files::exists));
    }

    private void show(Node item, Optional<Path> path) {
        if (path.isEmpty()) {
            missing.add(item);
        } else if (Stream.of("/proc", "/dev", "/sys").anyMatch(path.get()::startsWith)
                || Stream.of("/tmp", "/run", "/var/run")
                        .anyMatch(folder -> Path.of(folder).startsWith(path.get()))) {
            item.problem(
                    Text.quote(item.text("")) + " would open the host to the sandbox",
                    "name the folder that the tool is installed in");
        } else {
            mounts.add(new HostMount(path.get(), path.get(), HostMount.Access.FIXED));
            shown.put(item, path.get());
        }
    }

    private Optional<Path> path(Node item) {
        String typed = item.text("");
        return typed.isBlank()
                ? Optional.empty()
                : item.textOf(atHome(typed))
                        .path()
                        .map(path -> path.toAbsolutePath().normalize());
    }

    private String atHome(String text) {
        return text.equals("~") || text.startsWith("~/")
                ? user.getOrDefault("HOME", System.getProperty("user.home")) + text.substring(1)
                : text;
    }

    private void readVariable(String name, Node value) {
        String text = value.text("");
        if (!name.matches("[A-Za-z_][\\w.-]*") || !value.present() || text.contains("\0")) {
            value.problem(
                    Text.quote(name) + " must be a variable's name, with text for its value",
                    "write it like JAVA_HOME: /opt/jdk");
        } else if (text.contains("$" + name) || text.contains("${" + name + "}")) {
            value.problem("$" + name + " is not expanded, since no shell reads it", "write the whole value");
        } else {
            environment.put(name, atHome(text));
        }
    }

    private String searchPath() {
        List<String> system = List.of(SYSTEM_PATH.split(":"));
        Stream<String> added = executables.stream().map(file -> String.valueOf(file.getParent()));
        return Stream.concat(added.filter(folder -> !system.contains(folder)), system.stream())
                .distinct()
                .collect(Collectors.joining(":"));
    }

    /** The entries that name nothing on this machine. An evaluation counts that as infrastructure. */
    public List<String> missing() {
        return missing.stream().map(item -> item.text("")).toList();
    }

    /** Notes what is {@link #missing()} as mistakes. */
    public SandboxToolchain required() {
        missing.forEach(item -> item.problem(
                Text.quote(item.name()) + " names " + Text.quote(item.text("")) + ", which is not on this machine",
                "install it, or give its path"));
        return this;
    }

    /**
     * Captures what it names by a relative path inside the declaration's folder, and gives the digests by name. Those
     * are the author's own files, such as hidden tests, and not the machine's tools.
     */
    public List<Map<String, String>> captureOwnFiles() {
        List<Map<String, String>> digests = new ArrayList<>();
        shown.forEach((item, path) -> {
            if (own(item, path)) {
                FileTreeSnapshot.read(item).ifPresent(capture -> digests.add(Map.of(capture.name(), capture.digest())));
            }
        });
        return digests;
    }

    private static boolean own(Node item, Path path) {
        try {
            Path folder = item.origin().folder().toRealPath();
            Path real = path.toRealPath();
            return !item.text("").startsWith("/")
                    && item.path()
                            .map(typed -> typed.toAbsolutePath().normalize())
                            .equals(Optional.of(path))
                    && real.startsWith(folder)
                    && !real.equals(folder);
        } catch (IOException gone) {
            return false;
        }
    }

    /** Its executables and read paths. */
    public List<Path> paths() {
        return List.copyOf(shown.values());
    }

    public List<Path> executables() {
        return List.copyOf(executables);
    }

    /** Its variables, with a {@code PATH} that finds its executables and the user's opt-outs. */
    public Map<String, String> environment() {
        return Collections.unmodifiableMap(environment);
    }

    /** As it was declared, for a fingerprint. */
    public JsonNode definition() {
        return node.present() ? node.json() : Json.object();
    }

    List<HostMount> mounts() {
        return mounts;
    }
}
