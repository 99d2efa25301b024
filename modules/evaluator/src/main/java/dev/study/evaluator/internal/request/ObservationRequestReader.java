package dev.study.evaluator.internal.request;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.study.process.internal.services.ServiceDefinition;
import dev.study.process.internal.services.ServiceLink;
import dev.study.process.internal.services.ServiceTopology;
import dev.study.process.internal.services.ServiceValueReader;
import dev.study.process.internal.services.StepTimeout;
import dev.study.spi.Node;
import dev.study.spi.internal.Text;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Reads and validates observation requests, from a manifest or from an agent. Mistakes are noted on the node, so
 * nothing invalid is dispatched.
 */
public final class ObservationRequestReader {
    /** The channels that look at the delivery. */
    public static final List<String> PROBES = List.of("file", "files", "process", "http", "browser", "service");

    public static final List<String> CHANNELS =
            Stream.concat(PROBES.stream(), Stream.of("source", "capabilities")).toList();
    public static final long LONGEST_FOR_AGENT = 180_000;

    /** Linux starts no program with a word above 128 KiB, and bubblewrap none with 9,000 words, its own included. */
    private static final int LONGEST_ARGV = 100 << 10;

    private static final int MOST_WORDS = 4_000;
    private static final long TIMEOUT = 30_000;
    private static final long LONGEST = Duration.ofDays(1).toMillis();
    private static final int MOST_PATHS = 50;

    private final ServiceTopology services;
    private final Collection<String> sources;
    private final boolean agent;

    public ObservationRequestReader(ServiceTopology services, Collection<String> sources, boolean agent) {
        this.services = services;
        this.sources = sources;
        this.agent = agent;
    }

    /** The member of {@code node} that is one of {@code channels}, if there is just one. */
    public static Optional<Node> channel(Node node, List<String> channels) {
        List<String> named = channels.stream().filter(node.json()::has).toList();
        if (named.size() == 1) {
            return Optional.of(node.get(named.get(0)));
        }
        if (named.size() > 1) {
            node.problem(
                    "a step has one channel, and this has " + String.join(" and ", named),
                    "make each a step of its own");
        } else if (node.json().isObject() || !node.present()) {
            node.problem("no channel is named", "add one of " + String.join(", ", channels));
        }
        return Optional.empty();
    }

    /** Reads the value of a channel's key. */
    public ObservationRequest read(Node body) {
        return switch (body.name()) {
            case "file", "files" -> file(body);
            case "process" -> command(body);
            case "http" -> HttpRequestReader.read(body, service(body), timeout(body, TIMEOUT));
            case "browser" -> BrowserStepReader.step(body, agent, timeout(body, BrowserStepReader.TIMEOUT));
            case "service" -> restart(body);
            case "source" -> source(body);
            default -> {
                body.only(List.of());
                yield new ObservationRequest.Capabilities();
            }
        };
    }

    /** As {@link #read}, but a browser's {@code {entry, steps}} is several requests. */
    public List<ObservationRequest> readAll(Node body) {
        if (!body.name().equals("browser") || body.has("action")) {
            return List.of(read(body));
        }
        body.only("entry", "steps");
        List<ObservationRequest> steps = new ArrayList<>(List.of(BrowserStepReader.entry(body.get("entry"))));
        body.get("steps")
                .items()
                .forEach(step ->
                        steps.add(BrowserStepReader.step(step, agent, timeout(step, BrowserStepReader.TIMEOUT))));
        return steps;
    }

    /** The items of a list, or the one value that stands for a list of one. */
    static List<Node> oneOrMany(Node node) {
        return node.json().isArray() ? node.items() : List.of(node);
    }

    private static ObservationRequest file(Node body) {
        Node named = body;
        boolean recursive = false;
        if (!body.json().isString() && !body.json().isArray()) {
            body.only("path", "paths", "recursive");
            recursive = body.get("recursive").flag(false);
            named = body.get(body.has("paths") ? "paths" : "path");
            if (body.has("paths") && body.has("path")) {
                body.problem("there is both a path and paths", "put them all under paths");
            } else if (body.name().equals("file") && !named.present()) {
                body.required("path", "README.md");
            }
        }
        if (!named.json().isArray()) {
            return new ObservationRequest.ReadFile(body.name(), StepPaths.file(named), List.of(), recursive);
        }
        if (named.items().isEmpty() || named.items().size() > MOST_PATHS) {
            named.problem("there are " + named.items().size() + " paths", "name from 1 to " + MOST_PATHS);
        }
        return new ObservationRequest.ReadFile(
                body.name(), null, named.items().stream().map(StepPaths::file).toList(), recursive);
    }

    private ObservationRequest command(Node body) {
        body.only("argv", "cwd", "timeout", "stdin", "env", "links");
        List<String> argv = ServiceValueReader.argv(body);
        if (argv.size() > MOST_WORDS
                || argv.stream().mapToLong(word -> word.getBytes(UTF_8).length).sum() > LONGEST_ARGV) {
            body.get("argv")
                    .problem(
                            "the command is above the limit of 100 KiB or " + Text.count(MOST_WORDS, "word"),
                            "give long input as stdin");
        }
        String cwd = StepPaths.workingFolder(body.get("cwd"));
        for (ServiceDefinition service : services.nodes()) {
            if (service.cwd().equals(cwd) && plain(service.argv()).equals(plain(argv))) {
                body.get("argv")
                        .problem(
                                "this is the command of the service " + Text.quote(service.id())
                                        + ", which does not end",
                                "Study starts it; reach it with http or browser");
            }
        }
        Set<String> names = new HashSet<>();
        Map<String, String> env = new LinkedHashMap<>();
        body.get("env").members().forEach((name, value) -> {
            env.put(ServiceTopology.variable(name, value, names), value.text(""));
            if (value.text("").contains("\0") || value.text("").getBytes(UTF_8).length > LONGEST_ARGV) {
                value.problem("a variable holds no NUL character, and at most 100 KiB", "give such input as stdin");
            }
        });
        Map<String, ServiceLink> links = new LinkedHashMap<>();
        body.get("links")
                .members()
                .forEach((name, link) ->
                        links.put(ServiceTopology.variable(name, link, names), ServiceLink.read(link, services.ids())));
        return new ObservationRequest.Command(
                argv, cwd, timeout(body, TIMEOUT), body.get("stdin").text(""), env, links);
    }

    private static List<String> plain(List<String> argv) {
        return argv.stream()
                .map(word -> word.replaceFirst("^(\\./|(/usr(/local)?)?/bin/)", ""))
                .toList();
    }

    private ObservationRequest restart(Node body) {
        body.only("action", "serviceId").get("action").choice("restart", List.of("restart"));
        if (!services.allowRestart() && !services.nodes().isEmpty()) {
            body.problem("restarts are not allowed", "the manifest needs allowRestart: true under services");
        }
        return new ObservationRequest.Restart("restart", service(body));
    }

    private String service(Node body) {
        String id = body.get("serviceId").text(services.entry());
        if (services.nodes().isEmpty()) {
            body.problem(
                    Text.quote(body.name()) + " needs a service, and none is declared", "declare it under services");
        } else if (body.has("serviceId") && !services.ids().contains(id)) {
            body.get("serviceId").problem("there is no service " + Text.quote(id), Node.suggest(id, services.ids()));
        }
        return id;
    }

    private ObservationRequest source(Node body) {
        Node id = body.only("id").required("id", "spec");
        if (id.present() && !sources.contains(id.text(""))) {
            id.problem("there is no target " + Text.quote(id.text("")), Node.suggest(id.text(""), sources));
        }
        return new ObservationRequest.ReadSource(id.text(""));
    }

    private StepTimeout timeout(Node body, long usual) {
        StepTimeout timeout = StepTimeout.read(body.get("timeout"), usual);
        long longest = agent ? LONGEST_FOR_AGENT : LONGEST;
        if (timeout.millis() > longest) {
            body.get("timeout").problem("the timeout is above the limit of " + longest / 1000 + " s", "lower it");
        }
        return timeout;
    }
}
