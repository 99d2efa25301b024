package dev.study.evaluator.internal.agent;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.study.core.Cause;
import dev.study.core.FailureException;
import dev.study.core.internal.driver.Trial;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.Secrets;
import dev.study.core.internal.io.Sha256;
import dev.study.core.internal.io.Text;
import dev.study.core.internal.tree.Node;
import dev.study.evaluator.Turn;
import dev.study.evaluator.internal.delivery.Hidden;
import dev.study.models.internal.gateway.Gateway;
import dev.study.models.internal.provider.Provider;
import dev.study.models.internal.wire.Wire;
import dev.study.process.internal.Launch;
import dev.study.process.internal.Scratch;
import dev.study.process.internal.sandbox.Outcome;
import dev.study.process.internal.sandbox.Preflight;
import dev.study.process.internal.sandbox.Relay;
import dev.study.process.internal.sandbox.Sandbox;
import dev.study.process.internal.sandbox.SocketFile;
import dev.study.process.internal.sandbox.Toolchain;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A program in a sandbox of its own for each turn. It reaches the gateway and the turn's tools, and nothing else. */
final class CommandPlayer implements Player {
    /** Where the turn's files are shown. The index names them by it. */
    static final Path TURN = Path.of("/turn");

    private static final Path WORK = Path.of("/work");

    /** The turn's client has this port too. */
    private static final int TOOLS_PORT = 7411;

    private final Node node;
    private final Routes routes;
    private final Toolchain toolchain;
    private final List<String> argv = new ArrayList<>();
    private final List<Path> files = new ArrayList<>();
    private final Map<String, String> digests = new LinkedHashMap<>();

    CommandPlayer(Node node, Routes routes, Map<String, String> environment) {
        this.node = node;
        this.routes = routes;
        toolchain = Toolchain.read(node.get("runtime"), environment);
        Node command = node.get("command");
        if (command.json().isArray() && command.items().isEmpty()) {
            command.problem("the command is empty", "name a program, then its arguments");
        }
        command.texts()
                .forEach(word -> argv.add(beside(word).map(Path::toString).orElse(word)));
    }

    /** The file beside the manifest that a word names, if it names one. */
    private Optional<Path> beside(String word) {
        Path folder = node.origin().folder().toAbsolutePath().normalize();
        try {
            Path file = folder.resolve(word).normalize();
            if (!file.startsWith(folder) || !Files.isRegularFile(file)) {
                return Optional.empty();
            }
            digests.put(word, Sha256.of(file));
            files.add(file);
            node.origin().needs().add(file, node.get("command"));
            return Optional.of(file);
        } catch (InvalidPathException noName) {
            return Optional.empty();
        } catch (IOException e) {
            node.get("command").problem(Text.quote(word) + " cannot be read: " + Text.reason(e), "make it readable");
            return Optional.empty();
        }
    }

    @Override
    public JsonNode definition() {
        List<String> words = node.get("command").texts().stream()
                .map(word -> digests.getOrDefault(word, word))
                .toList();
        return Json.object()
                .set("command", Json.of(words))
                .set("runtime", toolchain.definition())
                .set("gateway", routes.definition());
    }

    @Override
    public Map<Wire, Gateway.Upstream> upstreams() {
        return routes.upstreams();
    }

    @Override
    public List<Provider> providers() {
        return routes.named();
    }

    private Sandbox sandbox(Hidden hidden) {
        Sandbox sandbox = Sandbox.create().with(toolchain);
        for (Path file : files) {
            sandbox = sandbox.read(file);
        }
        return hidden.from(sandbox);
    }

    @Override
    public void preflight(Hidden hidden) throws IOException {
        Optional<String> problem = Preflight.problem(true)
                .or(() -> toolchain.missing().stream()
                        .findFirst()
                        .map(name ->
                                "an agent's runtime names " + Text.quote(name) + ", which is not on this machine"));
        if (problem.isPresent()) {
            throw new IOException(problem.get());
        }
        var trial = new Launch(
                List.of(
                        "/bin/sh",
                        "-c",
                        "test -x \"$(command -v -- \"$1\")\" || type \"$1\" | grep -q builtin",
                        "sh",
                        argv.get(0)),
                Path.of("/tmp"),
                Map.of());
        if (!sandbox(hidden).run(trial, new byte[0], Duration.ofMinutes(2)).succeeded()) {
            throw new IOException("an agent's sandbox has no program " + Text.quote(argv.get(0))
                    + "; install it, or name it under that agent's runtime.executables");
        }
    }

    @Override
    public String play(Turn turn, Trial trial, Secrets secrets, Hidden hidden) throws IOException {
        Map<String, String> environment = new HashMap<>(turn.gateway());
        int gatewayPort =
                URI.create(requireNonNull(environment.get("STUDY_GATEWAY"))).getPort();
        environment.put("STUDY_TURN", TURN.resolve("index.json").toString());
        environment.put(
                "PATH", TURN.resolve("bin") + ":" + toolchain.environment().get("PATH"));
        try (Scratch shown = Scratch.create();
                Scratch own = Scratch.create();
                SocketFile gateway = SocketFile.create();
                Relay relay = Relay.outOf(gateway, gatewayPort);
                var tools = new ToolServer(turn)) {
            lay(turn, shown.work());
            Outcome outcome = sandbox(hidden)
                    .read(shown.work(), TURN)
                    .write(own.work(), WORK)
                    .reach(relay.port(), gateway)
                    .reach(TOOLS_PORT, tools.socket())
                    .run(
                            new Launch(argv, WORK, environment),
                            (turn.guidance() + "\n" + Guidance.resource("command.md")).getBytes(UTF_8),
                            // The turn's own watch ends it first.
                            Duration.ofMillis(trial.timeLeft()).plusMinutes(1));
            if (!outcome.succeeded()) {
                throw new FailureException(Cause.CRASH, "it " + outcome.describe());
            }
            return new String(outcome.finished().stdout(), UTF_8);
        }
    }

    /** Copies, since the record itself holds what other turns said. */
    private static void lay(Turn turn, Path folder) throws IOException {
        JsonNode index = turn.index();
        for (String list : List.of("sources", "observations")) {
            for (JsonNode entry : index.path(list)) {
                String name = entry.path("contentPath").asString();
                write(
                        folder.resolve(name),
                        turn.read(entry.path(entry.has("ref") ? "ref" : "id").asString())
                                .orElseThrow());
                ((ObjectNode) entry).put("contentPath", TURN.resolve(name).toString());
            }
        }
        write(folder.resolve("index.json"), Json.pretty(index));
        write(folder.resolve("mcp.json"), Guidance.resource("mcp.json"));
        Path client = folder.resolve("bin/study-turn");
        write(client, Guidance.resource("study-turn.sh"));
        Files.setPosixFilePermissions(client, java.nio.file.attribute.PosixFilePermissions.fromString("rwxr-xr-x"));
    }

    private static void write(Path file, String text) throws IOException {
        Files.createDirectories(requireNonNull(file.getParent()));
        Files.write(file, text.getBytes(UTF_8));
    }
}
