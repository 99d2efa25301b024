package dev.study.process.internal.container;

import dev.study.core.internal.dataset.FieldTemplate;
import dev.study.core.internal.io.Json;
import dev.study.spi.Node;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A declared {@code container}: an image's name, or {@code {image | build, cpus, memory, network, workdir}}. */
public final class DeclaredContainer {
    public static final String KEY = "container";
    public static final String AGENT = "agent";
    public static final String VERIFIER = "verifier";

    private static final List<String> NETWORKS = List.of(ContainerSettings.NONE, ContainerSettings.OPEN);
    private static final List<String> TEMPLATED = List.of("image", "build", "cpus", "memory", "workdir");
    private static final Pattern SIZE = Pattern.compile("(?i)(\\d{1,6}(?:\\.\\d{1,3})?)\\s*([mg])(?:i?b)?");
    private static final long LEAST_MEMORY = 16 << 20;

    /** Gives what a row's container is when the declaration leaves it open. */
    public interface Defaults {
        /** {@code image} is the declared one, if there is one. */
        ContainerSettings settings(Optional<ContainerImage> image) throws IOException;
    }

    private final Node node;
    private final Optional<ContainerEngine> engine;

    /** {@code nearer} is laid over {@code outer}. Mistakes are noted on the nodes. */
    public DeclaredContainer(Node outer, Node nearer, Map<String, String> environment) {
        Node own = spelledOut(nearer);
        Node shared = spelledOut(outer);
        boolean ownImage = own.has("image") || own.has("build");
        node = (ownImage && shared.present() ? shared.without("image").without("build") : shared).overlaid(own);
        node.only("image", "build", "cpus", "memory", "network", "workdir");
        if (node.has("image") && node.has("build")) {
            node.problem("a container has both image and build", "keep one");
        }
        if (templates().isEmpty()) {
            node.get("cpus").decimal();
            bytes(node.get("memory"), LEAST_MEMORY);
            node.get("workdir").text();
        }
        open(AGENT);
        open(VERIFIER);
        engine = ContainerEngine.find(environment);
        if (engine.isEmpty()) {
            node.problem("containers need an engine, and none was found", ContainerEngine.INSTALL);
        }
    }

    private static Node spelledOut(Node node) {
        return node.json().isString() ? node.mappingOf(Map.of("image", node)) : node;
    }

    /** Notes a mistake unless it names an image or a folder to build. */
    public void requireImage() {
        if (!node.has("build")) {
            node.required("image", "python:3.13-slim");
        }
    }

    /** Whether it has an engine and an image to try. If not, that has been noted. */
    public boolean usable() {
        return engine.isPresent() && (node.has("image") || node.has("build"));
    }

    /** Notes that {@code which} image could not be found, pulled or built. */
    public void noteUnready(String which, IOException why) {
        node.problem(
                which + " is not ready: " + Text.reason(why),
                "check its name or its Dockerfile; study doctor tries the engine");
    }

    public Optional<ContainerEngine> engine() {
        return engine;
    }

    public boolean choseNetwork() {
        return node.has("network");
    }

    /** Whether {@link #AGENT} or {@link #VERIFIER} has the engine's own network. */
    public boolean open(String party) {
        Node network = node.get("network");
        Node chosen = network.json().isObject() ? network.only(AGENT, VERIFIER).get(party) : network;
        return chosen.choice(ContainerSettings.NONE, NETWORKS).equals(ContainerSettings.OPEN);
    }

    public List<FieldTemplate> templates() {
        return TEMPLATED.stream()
                .map(key -> new FieldTemplate(node.get(key)))
                .filter(template -> !template.fields().isEmpty())
                .toList();
    }

    /** As declared, with the network of {@code party} alone. */
    public ObjectNode definition(String party) {
        ObjectNode definition = Json.object().put("network", network(party));
        TEMPLATED.stream()
                .filter(node::has)
                .forEach(key -> definition.set(key, node.get(key).json()));
        return definition;
    }

    private String network(String party) {
        return open(party) ? ContainerSettings.OPEN : ContainerSettings.NONE;
    }

    /** The settings for a row. The first call for an image pulls or builds it. */
    public ContainerSettings settings(String party, Function<String, JsonNode> row, Optional<Defaults> defaults)
            throws IOException {
        ContainerEngine found = engine.orElseThrow(() -> new IOException("no engine was found"));
        ContainerSettings settings;
        if (defaults.isEmpty()) {
            ContainerImage image = image(found, row);
            settings = ContainerSettings.of(image)
                    .withWorkdir(image.workdir().getNameCount() == 0 ? Path.of("/work") : image.workdir());
        } else {
            settings = defaults.get().settings(usable() ? Optional.of(image(found, row)) : Optional.empty());
        }
        Node cpus = filled("cpus", row);
        BigDecimal processors = cpus.decimal().orElse(settings.cpus());
        if (processors.compareTo(new BigDecimal("0.01")) < 0) {
            cpus.problem("\"cpus\" must be 0.01 or more", "write it like 2, or 0.5");
        }
        return settings.withLimits(processors, bytes(filled("memory", row), settings.memoryBytes()))
                .withWorkdir(settings.workdir()
                        .resolve(filled("workdir", row).text("").replace("\0", "")))
                .withNetwork(choseNetwork() ? network(party) : settings.network());
    }

    private Node filled(String key, Function<String, JsonNode> row) {
        Node value = node.get(key);
        var template = new FieldTemplate(value);
        return template.fields().isEmpty() ? value : value.textOf(Json.text(template.render(row)));
    }

    private static long bytes(Node memory, long usual) {
        Matcher size = SIZE.matcher(memory.text("").strip());
        long bytes = size.matches()
                ? new BigDecimal(size.group(1))
                        .multiply(BigDecimal.valueOf(size.group(2).equalsIgnoreCase("g") ? 1 << 30 : 1 << 20))
                        .longValue()
                : 0;
        if (memory.present() && bytes < LEAST_MEMORY) {
            memory.problem("\"memory\" must be 16M or more, with its unit", "write it like 512M or 4G");
        }
        return bytes < LEAST_MEMORY ? usual : bytes;
    }

    private ContainerImage image(ContainerEngine found, Function<String, JsonNode> row) throws IOException {
        if (!node.has("build")) {
            return found.image(filled("image", row).text("").strip(), DeclaredContainer::progress);
        }
        Node build = filled("build", row);
        Path folder = build.path()
                .filter(path -> Files.isRegularFile(path.resolve("Dockerfile")))
                .orElseThrow(() -> new IOException(Text.quote(build.text("")) + " is no folder with a Dockerfile"));
        build.origin().referencedFiles().add(folder, build);
        return found.build(folder, ContainerEngine.TRANSFER_TIME, DeclaredContainer::progress);
    }

    /** Images are made ready while a study is read, before any run has a listener. */
    @SuppressWarnings("SystemOut")
    public static void progress(String line) {
        System.err.println(Text.printable(line));
    }
}
