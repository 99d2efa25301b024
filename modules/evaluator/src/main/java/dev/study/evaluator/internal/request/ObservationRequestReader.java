package dev.study.evaluator.internal.request;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.study.core.internal.io.Json;
import dev.study.process.internal.services.ServiceDefinition;
import dev.study.process.internal.services.ServiceTopology;
import dev.study.process.internal.services.ServiceValueReader;
import dev.study.spi.Node;
import dev.study.spi.internal.Text;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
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
    private static final List<String> METHODS = List.of("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS");
    private static final Pattern DOT_SEGMENT = Pattern.compile("(?i)^[^?#]*/(\\.|%2e){1,2}([/?#]|$)");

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
            case "http" -> http(body);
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

    private static ObservationRequest file(Node body) {
        Node path = body.json().isString()
                ? body
                : body.name().equals("file")
                        ? body.only("path").required("path", "README.md")
                        : body.only("path").get("path");
        return new ObservationRequest.ReadFile(body.name(), inDelivery(path));
    }

    private static String inDelivery(Node path) {
        return path.path().isPresent() ? ServiceValueReader.inside(path, "the delivery") : "";
    }

    private ObservationRequest command(Node body) {
        body.only("argv", "cwd", "timeout", "stdin");
        List<String> argv = ServiceValueReader.argv(body);
        if (argv.size() > MOST_WORDS
                || argv.stream().mapToLong(word -> word.getBytes(UTF_8).length).sum() > LONGEST_ARGV) {
            body.get("argv")
                    .problem(
                            "the command is above the limit of 100 KiB or " + Text.count(MOST_WORDS, "word"),
                            "give long input as stdin");
        }
        String cwd = inDelivery(body.get("cwd"));
        for (ServiceDefinition service : services.nodes()) {
            if (service.cwd().equals(cwd) && plain(service.argv()).equals(plain(argv))) {
                body.get("argv")
                        .problem(
                                "this is the command of the service " + Text.quote(service.id())
                                        + ", which does not end",
                                "Study starts it; reach it with http or browser");
            }
        }
        return new ObservationRequest.Command(
                argv, cwd, timeout(body, TIMEOUT), body.get("stdin").text(""));
    }

    private static List<String> plain(List<String> argv) {
        return argv.stream()
                .map(word -> word.replaceFirst("^(\\./|(/usr(/local)?)?/bin/)", ""))
                .toList();
    }

    private ObservationRequest http(Node body) {
        body.only("method", "path", "body", "headers", "serviceId", "timeout");
        String method = body.get("method").choice("GET", METHODS);
        String path = ServiceValueReader.urlPath(body.required("path", "/"));
        if (DOT_SEGMENT.matcher(path).find()) {
            body.get("path")
                    .problem(
                            Text.quote(path) + " would not be sent as it is written, since . and .. are resolved first",
                            "write the slash after the dots as %2F");
        }
        if (body.has("body") && (method.equals("GET") || method.equals("HEAD"))) {
            body.get("body").problem("a " + method + " request has no body", "remove it, or add method: POST");
        }
        String authorization = null;
        for (Node header : body.get("headers").members().values()) {
            if (!header.name().equalsIgnoreCase("authorization")) {
                header.problem(
                        "the header " + Text.quote(header.name()) + " cannot be set",
                        "only authorization can; a JSON body gets its content type by itself");
            } else if (header.json().isContainer() || !header.text("").matches("[ -~]+")) {
                header.problem("the authorization must be one line of ASCII text", "write it like Bearer abc123");
            } else {
                authorization = header.text("").strip();
            }
        }
        String sent = body.has("body") ? Json.text(body.get("body").json()) : null;
        return new ObservationRequest.Http(service(body), method, path, sent, authorization, timeout(body, TIMEOUT));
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

    private long timeout(Node body, long usual) {
        long timeout = body.get("timeout").duration(usual);
        long longest = agent ? LONGEST_FOR_AGENT : LONGEST;
        if (timeout > longest) {
            body.get("timeout").problem("the timeout is above the limit of " + longest / 1000 + " s", "lower it");
        }
        return timeout;
    }
}
