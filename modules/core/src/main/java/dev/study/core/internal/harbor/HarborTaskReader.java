package dev.study.core.internal.harbor;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.study.core.internal.document.DocumentReader;
import dev.study.core.internal.document.UnreadableFileException;
import dev.study.core.internal.harbor.HarborTask.Artifact;
import dev.study.core.internal.harbor.HarborTask.Command;
import dev.study.core.internal.harbor.HarborTask.Healthcheck;
import dev.study.core.internal.harbor.HarborTask.Image;
import dev.study.core.internal.harbor.HarborTask.Step;
import dev.study.core.internal.harbor.HarborTask.Verifier;
import dev.study.core.internal.io.Json;
import dev.study.spi.DocumentOrigin;
import dev.study.spi.Node;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.dataformat.toml.TomlMapper;

/** Reads one task's folder. As in Harbor, a key that it does not know is ignored. What Study cannot honour is refused. */
final class HarborTaskReader {
    private static final TomlMapper TOML = new TomlMapper();
    private static final Pattern CANARY =
            Pattern.compile("(?i)\\A(?:\\h*(?:<!--.*canary.*-->|#.*canary.*)\\h*(?:\\n|\\z))*(?:\\h*\\n)*");
    private static final Pattern SIZE = Pattern.compile("(?i)\\s*(\\d{1,9}(?:\\.\\d{1,9})?)\\s*([kmg])\\s*");
    private static final String NO_NETWORK = "no-network";

    private final String id;
    private final Path folder;
    private final Node root;

    /** Throws {@link UnreadableFileException} if {@code task.toml} cannot be parsed. Other mistakes are noted. */
    HarborTaskReader(String id, Path folder, DocumentOrigin origin) {
        this.id = id;
        this.folder = folder;
        Path file = folder.resolve(HarborDataset.SETTINGS);
        try {
            root = node(origin, "task", TOML.readTree(text(file)));
        } catch (IOException e) {
            throw UnreadableFileException.of(file, e);
        } catch (JacksonException e) {
            throw new UnreadableFileException(
                    e.getLocation() == null ? 1 : Math.max(1, e.getLocation().getLineNr()),
                    "the file is not TOML: " + Text.line(e.getOriginalMessage()),
                    "correct it there");
        }
    }

    /** The parser keeps no places, so each mistake is said to be on the first line. */
    private static Node node(DocumentOrigin origin, String name, JsonNode value) {
        if (value.isObject()) {
            Map<String, Node> members = new LinkedHashMap<>();
            value.forEachEntry((key, member) -> members.put(key, node(origin, key, member)));
            return Node.mapping(origin, 1, name, members);
        }
        return value.isArray()
                ? Node.list(
                        origin,
                        1,
                        name,
                        value.valueStream()
                                .map(item -> node(origin, name, item))
                                .toList())
                : Node.scalar(origin, 1, name, value);
    }

    private static String text(Path file) throws IOException {
        if (Files.size(file) > DocumentReader.MAX_BYTES) {
            throw new IOException("it is larger than 16 MiB");
        }
        return Files.readString(file, UTF_8).replaceFirst("^\uFEFF", "").replace("\r\n", "\n");
    }

    HarborTask read() {
        Node environment = root.get("environment");
        Path files = folder.resolve("environment");
        Image image = image(environment, environment.get("docker_image").text(), files);
        List<Node> declared = root.get("steps").items();
        List<Node> agents = declared.isEmpty()
                ? List.of(root.get("agent"))
                : declared.stream().map(step -> nested(step, "agent")).toList();
        if (agents.stream().map(agent -> agent.get("user").text("")).distinct().count() > 1) {
            refuse("a different agent user in each step");
        }
        List<Step> steps = new ArrayList<>();
        for (Node step : declared) {
            String name = step.required("name", "\"first\"").text("");
            if (name.matches("[^/\\\\\\x00.][^/\\\\\\x00]*")
                    && steps.stream().noneMatch(other -> other.id().equals(name))) {
                steps.add(step(name, step, folder.resolve("steps").resolve(name), image));
            } else {
                step.problem(Text.quote(name) + " cannot name a step", "give each the name of its folder in steps/");
            }
        }
        if (steps.isEmpty()) {
            steps.add(step("answer", root.mappingOf(Map.of()), folder, image));
        }
        return new HarborTask(
                id,
                folder,
                root.get("metadata").json().isObject() ? root.get("metadata").json() : Json.object(),
                image,
                agents.get(0).get("user").text(""),
                agents.stream().anyMatch(agent -> wantsNetwork(agent, environment)),
                variables(root.get("solution")),
                steps,
                root.get("multi_step_reward_strategy")
                        .choice("mean", List.of("mean", "final"))
                        .equals("final"));
    }

    /** A step's table, laid over the task's. */
    private Node nested(Node step, String table) {
        return root.get(table).overlaid(step.get(table));
    }

    private Step step(String name, Node step, Path own, Image image) {
        Map<String, BigDecimal> least = new TreeMap<>();
        Node gate = step.get("min_reward");
        (gate.json().isObject() ? gate.members() : Map.of(TaskRewards.MAIN, gate))
                .forEach((reward, value) ->
                        value.json().decimalValueOpt().ifPresent(number -> least.put(reward, number)));
        Path solution = Files.isDirectory(own.resolve("solution")) ? own : folder;
        return new Step(
                name,
                instruction(own.resolve("instruction.md")),
                seconds(nested(step, "agent").get("timeout_sec")),
                own.equals(folder) ? TaskFiles.of(folder) : TaskFiles.of(folder, own.resolve("workdir")),
                healthcheck(step.get("healthcheck")),
                least,
                TaskFiles.of(folder, solution.resolve("solution")),
                verifier(step, own, image));
    }

    private String instruction(Path file) {
        try {
            return CANARY.matcher(text(file)).replaceFirst("");
        } catch (IOException e) {
            UnreadableFileException.of(file, e)
                    .report(root.origin().beside(folder.relativize(file).toString()));
            return "";
        }
    }

    private Verifier verifier(Node step, Path own, Image agents) {
        Node verifier = nested(step, "verifier");
        Node environment = Stream.of(step, root)
                .map(level -> level.get("verifier").get("environment"))
                .filter(Node::present)
                .findFirst()
                .orElse(root.get("environment"));
        boolean separate = Stream.of(step, root)
                .map(level -> level.get("verifier"))
                .filter(table -> table.has("environment_mode") || table.has("environment"))
                .findFirst()
                .map(table -> table.get("environment_mode").choice("separate", List.of("separate", "shared")))
                .orElse("shared")
                .equals("separate");
        Optional<Image> withTests = separate
                ? imageWithTests(step, own, environment).or(() -> imageWithTests(root, folder, environment))
                : Optional.empty();
        TaskFiles tests = TaskFiles.of(folder, folder.resolve("tests"), own.resolve("tests"));
        if (withTests.isEmpty()) {
            requireScript(tests.find("test.sh"), own.resolve("tests/test.sh"));
        }
        return new Verifier(
                tests,
                withTests.isPresent(),
                seconds(verifier.get("timeout_sec")).orElse(Duration.ofMinutes(10)),
                verifier.get("user").text(""),
                variables(verifier),
                wantsNetwork(verifier, separate ? environment : root.get("environment")),
                separate
                        ? withTests.or(() -> Optional.of(image(environment, agents.name(), agents.folder())))
                        : Optional.empty(),
                Stream.of(root, step)
                        .flatMap(level -> level.get("verifier").get("collect").items().stream())
                        .map(this::command)
                        .toList(),
                Stream.concat(
                                Stream.of(new Artifact("/logs/artifacts", List.of())),
                                Stream.of(root, step)
                                        .flatMap(level -> level.get("artifacts").items().stream())
                                        .map(this::artifact))
                        .toList());
    }

    private Optional<Image> imageWithTests(Node level, Path itsFolder, Node environment) {
        Optional<String> name =
                level.get("verifier").get("environment").get("docker_image").text();
        Path tests = itsFolder.resolve("tests");
        return name.isPresent() || Files.exists(tests.resolve("Dockerfile")) || composes(tests)
                ? Optional.of(image(environment, name, tests))
                : Optional.empty();
    }

    /** A verifier that cannot start would be found out only after its trial was paid for. */
    private void requireScript(Optional<Path> script, Path expected) {
        String name = Text.quote(folder.relativize(script.orElse(expected)).toString());
        try {
            if (script.isEmpty()) {
                root.problem("task " + Text.quote(id) + " has no " + name, "add it, or " + HarborDataset.skipping(id));
            } else if (new String(Files.readAllBytes(script.get()), UTF_8).matches("(?s)[^\\n]*\\r\\n.*")) {
                root.problem(name + " has Windows line ends, which no shell runs", "save it with LF line ends");
            }
        } catch (IOException e) {
            root.problem("cannot read " + name + ": " + Text.reason(e), "check its permissions");
        }
    }

    private static boolean composes(Path files) {
        return Files.exists(files.resolve("docker-compose.yaml"));
    }

    private Image image(Node table, Optional<String> name, Path files) {
        if (composes(files)) {
            refuse("Docker Compose");
        }
        if (table.get("gpus").count(0, Long.MAX_VALUE, 0) > 0) {
            refuse("GPUs");
        }
        if (table.get("os").text("linux").equalsIgnoreCase("windows")) {
            refuse("Windows");
        }
        if (table.has("tpu")) {
            refuse("a TPU");
        }
        if (!table.get("mcp_servers").items().isEmpty()) {
            refuse("MCP servers");
        }
        if (table.has("skills_dir")) {
            refuse("a skills_dir");
        }
        boolean builds = Files.exists(files.resolve("Dockerfile"));
        if (name.isEmpty() && !builds) {
            root.problem(
                    "task " + Text.quote(id) + " has no docker_image and no " + folder.relativize(files)
                            + "/Dockerfile",
                    "add one, or " + HarborDataset.skipping(id));
        }
        return new Image(
                name,
                files,
                builds || files.endsWith("tests") ? TaskFiles.of(folder) : TaskFiles.of(folder, files),
                seconds(table.get("build_timeout_sec")).orElse(Duration.ofMinutes(10)),
                table.get("cpus").decimal().filter(cpus -> cpus.signum() > 0),
                memory(table),
                table.get("workdir").text("").replace("\0", ""),
                variables(table),
                healthcheck(table.get("healthcheck")));
    }

    private static Optional<Long> memory(Node table) {
        if (table.has("memory_mb")) {
            return Optional.of(table.get("memory_mb").count(1, 1 << 30, 1) << 20);
        }
        Matcher size = SIZE.matcher(table.get("memory").text(""));
        if (size.matches()) {
            int shift = 10 * (1 + "kKmMgG".indexOf(size.group(2)) / 2);
            return Optional.of((long) (Double.parseDouble(size.group(1)) * (1L << shift)));
        }
        if (table.has("memory")) {
            table.get("memory").problem("\"memory\" must be a size", "write it like \"2G\", or use memory_mb");
        }
        return Optional.empty();
    }

    /** A task that says nothing has the network. */
    private static boolean wantsNetwork(Node party, Node environment) {
        String usual = environment.get("allow_internet").flag(true) ? "public" : NO_NETWORK;
        Node mode = (party.has("network_mode") ? party : environment).get("network_mode");
        return !mode.choice(usual, List.of("public", NO_NETWORK, "allowlist")).equals(NO_NETWORK);
    }

    private static Optional<Healthcheck> healthcheck(Node table) {
        return Optional.of(table)
                .filter(Node::present)
                .map(check -> new Healthcheck(
                        check.required("command", "\"test -e /ready\"").text(""),
                        seconds(check.get("timeout_sec")).orElse(Duration.ofSeconds(30)),
                        seconds(check.get("interval_sec")).orElse(Duration.ofSeconds(5)),
                        seconds(check.get("start_period_sec")).orElse(Duration.ZERO),
                        seconds(check.get("start_interval_sec")).orElse(Duration.ofSeconds(5)),
                        check.get("retries").count(0, 1_000_000, 3)));
    }

    private Command command(Node table) {
        requireMainService(table);
        return new Command(
                table.required("command", "\"sync\"").text(""),
                table.get("user").text(""),
                seconds(table.get("timeout_sec")).orElse(Duration.ofMinutes(1)));
    }

    private Artifact artifact(Node item) {
        requireMainService(item);
        Node source = item.json().isObject() ? item.required("source", "\"/app/out\"") : item;
        return new Artifact(
                Path.of("/")
                        .resolve(source.text("").replace("\0", ""))
                        .normalize()
                        .toString(),
                item.get("exclude").texts());
    }

    private void requireMainService(Node table) {
        if (!table.get("service").text("main").equals("main")) {
            refuse("Docker Compose");
        }
    }

    private static Map<String, String> variables(Node table) {
        Map<String, String> variables = new TreeMap<>();
        table.get("env").members().forEach((name, value) -> variables.put(name, value.text("")));
        return variables;
    }

    private static Optional<Duration> seconds(Node value) {
        return value.decimal().map(seconds -> Duration.ofMillis((long) Math.min(1e12, seconds.doubleValue() * 1000)));
    }

    private void refuse(String what) {
        root.problem(
                "task " + Text.quote(id) + " needs " + what + ", which Study does not support",
                HarborDataset.skipping(id));
    }
}
