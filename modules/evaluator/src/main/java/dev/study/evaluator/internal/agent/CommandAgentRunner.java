package dev.study.evaluator.internal.agent;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.study.core.Cause;
import dev.study.core.FailureException;
import dev.study.core.internal.driver.ModelCallContext;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.SecretRedactor;
import dev.study.core.internal.io.Sha256;
import dev.study.evaluator.Turn;
import dev.study.evaluator.internal.delivery.HiddenPaths;
import dev.study.models.internal.gateway.ModelGateway;
import dev.study.models.internal.provider.ModelProvider;
import dev.study.models.internal.wire.WireProtocol;
import dev.study.process.internal.LaunchSpec;
import dev.study.process.internal.ScratchFolder;
import dev.study.process.internal.sandbox.Sandbox;
import dev.study.process.internal.sandbox.SandboxPortRelay;
import dev.study.process.internal.sandbox.SandboxPreflight;
import dev.study.process.internal.sandbox.SandboxRunResult;
import dev.study.process.internal.sandbox.SandboxToolchain;
import dev.study.process.internal.sandbox.UnixSocketFile;
import dev.study.spi.Node;
import dev.study.spi.internal.Text;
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

/**
 * Runs an agent that is a program, in a new sandbox for each turn. It reaches the gateway and the turn's tools, and
 * nothing else.
 */
final class CommandAgentRunner implements AgentRunner {
    /** Where the turn's files are shown. The index names them by it. */
    static final Path TURN = Path.of("/turn");

    private static final Path WORK = Path.of("/work");

    /** The turn's client has this port too. */
    private static final int TOOLS_PORT = 7411;

    private final Node node;
    private final AgentGatewayRoutes routes;
    private final SandboxToolchain toolchain;
    private final List<String> argv = new ArrayList<>();
    private final List<Path> files = new ArrayList<>();
    private final Map<String, String> digests = new LinkedHashMap<>();

    CommandAgentRunner(Node node, AgentGatewayRoutes routes, Map<String, String> environment) {
        this.node = node;
        this.routes = routes;
        toolchain = SandboxToolchain.read(node.get("runtime"), environment);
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
            node.origin().referencedFiles().add(file, node.get("command"));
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
    public Map<WireProtocol, ModelGateway.Upstream> upstreams() {
        return routes.upstreams();
    }

    @Override
    public List<ModelProvider> providers() {
        return routes.named();
    }

    private Sandbox sandbox(HiddenPaths hidden) {
        Sandbox sandbox = Sandbox.create().with(toolchain);
        for (Path file : files) {
            sandbox = sandbox.read(file);
        }
        return hidden.hideIn(sandbox);
    }

    @Override
    public void preflight(HiddenPaths hidden) throws IOException {
        Optional<String> problem = SandboxPreflight.problem(true)
                .or(() -> toolchain.missing().stream()
                        .findFirst()
                        .map(name ->
                                "an agent's runtime names " + Text.quote(name) + ", which is not on this machine"));
        if (problem.isPresent()) {
            throw new IOException(problem.get());
        }
        var trial = new LaunchSpec(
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
    public String runTurn(Turn turn, ModelCallContext trial, SecretRedactor secrets, HiddenPaths hidden)
            throws IOException {
        Map<String, String> environment = new HashMap<>(turn.gateway());
        int gatewayPort =
                URI.create(requireNonNull(environment.get("STUDY_GATEWAY"))).getPort();
        environment.put("STUDY_TURN", TURN.resolve("index.json").toString());
        environment.put(
                "PATH", TURN.resolve("bin") + ":" + toolchain.environment().get("PATH"));
        try (ScratchFolder shown = ScratchFolder.create();
                ScratchFolder own = ScratchFolder.create();
                UnixSocketFile gateway = UnixSocketFile.create();
                SandboxPortRelay relay = SandboxPortRelay.outOf(gateway, gatewayPort);
                var tools = new TurnToolServer(turn)) {
            writeTurnFiles(turn, shown.work());
            SandboxRunResult outcome = sandbox(hidden)
                    .read(shown.work(), TURN)
                    .write(own.work(), WORK)
                    .reach(relay.port(), gateway)
                    .reach(TOOLS_PORT, tools.socket())
                    .run(
                            new LaunchSpec(argv, WORK, environment),
                            (turn.guidance() + "\n" + AgentGuidance.resource("command.md")).getBytes(UTF_8),
                            // The turn's own deadline ends it first, however long that stands still for a provider.
                            Duration.ofMillis(trial.timeLeft()).plusDays(1));
            if (!outcome.succeeded()) {
                throw new FailureException(Cause.CRASH, "it " + outcome.describe());
            }
            return new String(outcome.finished().stdout(), UTF_8);
        }
    }

    /** Writes the files that the agent sees. They are copies, since the record itself holds what other turns said. */
    private static void writeTurnFiles(Turn turn, Path folder) throws IOException {
        JsonNode index = turn.index();
        for (String list : List.of("sources", "observations")) {
            for (JsonNode entry : index.path(list)) {
                String name = entry.path("contentPath").asString();
                TurnTools.Result read = TurnTools.read(
                        turn, entry.path(entry.has("ref") ? "ref" : "id").asString());
                write(folder.resolve(name), read.text());
                if (read.screenshot().isPresent()) {
                    Files.write(
                            folder.resolve(name + ".png"),
                            read.screenshot().get().bytes());
                    ((ObjectNode) entry)
                            .put("screenshotPath", TURN.resolve(name + ".png").toString());
                }
                ((ObjectNode) entry).put("contentPath", TURN.resolve(name).toString());
            }
        }
        write(folder.resolve("index.json"), Json.pretty(index));
        write(folder.resolve("mcp.json"), AgentGuidance.resource("mcp.json"));
        Path client = folder.resolve("bin/study-turn");
        write(client, AgentGuidance.resource("study-turn.sh"));
        Files.setPosixFilePermissions(client, java.nio.file.attribute.PosixFilePermissions.fromString("rwxr-xr-x"));
    }

    private static void write(Path file, String text) throws IOException {
        Files.createDirectories(requireNonNull(file.getParent()));
        Files.write(file, text.getBytes(UTF_8));
    }
}
