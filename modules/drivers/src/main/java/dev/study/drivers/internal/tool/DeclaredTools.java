package dev.study.drivers.internal.tool;

import dev.study.core.internal.driver.Driver;
import dev.study.core.internal.driver.StudyDeclaration;
import dev.study.core.internal.io.Json;
import dev.study.drivers.internal.workspace.ArmExtension;
import dev.study.drivers.internal.workspace.ProcessArm;
import dev.study.models.chat.Chat;
import dev.study.models.internal.provider.DeclaredHeaders;
import dev.study.models.internal.provider.ServerUrls;
import dev.study.process.internal.DeclaredCommand;
import dev.study.process.internal.ProcessRunner;
import dev.study.spi.Node;
import dev.study.spi.internal.Text;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** An arm's {@code tools} and {@code deny}, with the folder in which they run. */
public final class DeclaredTools {
    public static final List<String> KEYS = List.of("tools", "deny");

    private static final String USUAL_REASON = "this tool may not be used";

    /** One item of the list. */
    sealed interface Source {}

    /** {@code argv} is null for a tool that is denied, and so never runs. */
    record Command(Chat.Tool offer, @Nullable DeclaredCommand argv, Duration timeout) implements Source {}

    record BuiltIn(BuiltInTool tool, Duration timeout) implements Source {}

    record Server(DeclaredCommand argv, Duration timeout) implements Source {}

    record RemoteServer(URI url, DeclaredHeaders headers, Duration timeout) implements Source {}

    final List<Source> sources = new ArrayList<>();

    /** The reason that the model is given, by tool. */
    final Map<String, String> denied = new LinkedHashMap<>();

    /** The run's, once it has started. */
    volatile Semaphore calls = new Semaphore(Integer.MAX_VALUE);

    private final ProcessArm arm;
    private final boolean preparesTrials;
    private final Set<String> names = new LinkedHashSet<>();
    private final ArrayNode definition = Json.array();

    /** {@code ownKeys} are the keys of the arm that the caller reads itself. */
    public DeclaredTools(Node node, StudyDeclaration declaration, List<String> ownKeys) {
        arm = new ProcessArm(
                node,
                declaration,
                Stream.concat(ownKeys.stream(), KEYS.stream()).toList(),
                ArmExtension.NONE);
        preparesTrials =
                Stream.of("workspace", "git", "setup", "container", "runtime").anyMatch(node::has);
        Map<String, Node> denials = readDenials(node.get("deny"));
        node.get("tools").items().forEach(item -> sources.add(source(item, declaration)));
        if (sources.stream().allMatch(source -> source instanceof Command || source instanceof BuiltIn)) {
            denials.forEach((name, where) -> {
                if (!names.contains(name)) {
                    where.problem(
                            "there is no tool " + Text.quote(name) + " to deny",
                            names.isEmpty() ? "declare it under tools" : Node.suggest(name, names));
                }
            });
        }
    }

    private Source source(Node item, StudyDeclaration declaration) {
        if (item.has("mcp")) {
            return server(item, declaration);
        }
        Node name = item.json().isString() ? item : item.get("name");
        Optional<BuiltInTool> own = BuiltInTool.named(Json.text(name.json()))
                .filter(tool -> !item.has("command") && !item.has("description") && !item.has("parameters"))
                // A tool of the study's own may go without a command if it is denied.
                .filter(tool -> item.json().isString() || !denied.containsKey(tool.toString()));
        if (own.isEmpty() && item.json().isString()) {
            item.problem(
                    "there is no built-in tool " + Text.quote(item.text("")),
                    "use bash or edit, or write {name: ..., command: [...]}");
            return new BuiltIn(BuiltInTool.BASH, BuiltInTool.USUAL_TIMEOUT);
        }
        return own.isPresent() ? builtIn(own.get(), item) : command(item);
    }

    private Source builtIn(BuiltInTool tool, Node item) {
        if (item.json().isObject()) {
            item.only("name", "timeout");
        }
        if (!arm.confined()) {
            item.problem(
                    "the tool " + tool + " would let the model act on this machine",
                    "give the arm a container, or sandbox: true");
        }
        if (!names.add(tool.toString())) {
            item.problem("two tools are named " + Text.quote(tool.toString()), "remove one");
        }
        long millis = item.get("timeout").duration(BuiltInTool.USUAL_TIMEOUT.toMillis());
        definition.addObject().setAll((ObjectNode) Json.of(tool.offer())).put("timeout", millis);
        return new BuiltIn(tool, Duration.ofMillis(millis));
    }

    private Map<String, Node> readDenials(Node deny) {
        Map<String, Node> denials = new LinkedHashMap<>();
        if (deny.json().isObject()) {
            denials.putAll(deny.members());
            denials.forEach((name, reason) -> denied.put(name, reason.text(USUAL_REASON)));
        } else {
            deny.texts().forEach(name -> denied.put(name, USUAL_REASON));
            deny.items().forEach(item -> denials.put(item.text(""), item));
        }
        return denials;
    }

    private Source server(Node item, StudyDeclaration declaration) {
        if (Json.text(item.get("mcp").json()).strip().matches("(?is)https?://.*")) {
            URI url = ServerUrls.read(item.only("mcp", "headers", "timeout").get("mcp"), declaration.secrets())
                    .orElse(URI.create("http://invalid"));
            DeclaredHeaders headers = DeclaredHeaders.read(item.get("headers"), declaration);
            ObjectNode entry =
                    definition.addObject().put("mcp", declaration.secrets().redact(url.toString()));
            return new RemoteServer(url, headers, timeout(item, entry.set("headers", Json.of(headers.definition()))));
        }
        DeclaredCommand argv = arm.command(item.only("mcp", "timeout").get("mcp"));
        return new Server(argv, timeout(item, definition.addObject().set("mcp", argv.definition())));
    }

    private Source command(Node item) {
        Node named = item.only("name", "description", "parameters", "command", "timeout", "mcp")
                .required("name", "search");
        String name = named.text("");
        if (named.present() && !ToolNames.ALLOWED.matcher(name).matches()) {
            named.problem(Text.quote(name) + " cannot be a tool's name", "use at most 64 letters, digits, _ and -");
        } else if (named.present() && !names.add(name)) {
            named.problem("two tools are named " + Text.quote(name), "rename one");
        }
        var offer = new Chat.Tool(name, item.get("description").text(""), parameters(item.get("parameters")));
        DeclaredCommand argv = item.has("command") ? arm.command(item.get("command")) : null;
        if (!denied.containsKey(name)) {
            item.required("command", "[python3, search.py]");
        }
        ObjectNode entry = definition.addObject().setAll((ObjectNode) Json.of(offer));
        entry.set("command", argv == null ? null : argv.definition());
        return new Command(offer, argv, timeout(item, entry));
    }

    private static JsonNode parameters(Node schema) {
        if (!schema.present()) {
            return Json.object().put("type", "object").set("properties", Json.object());
        }
        if (!Json.text(schema.json().path("type")).equals("object")) {
            schema.problem(
                    "\"parameters\" must be the JSON Schema of an object",
                    "write it like {type: object, properties: {query: {type: string}}, required: [query]}");
        } else {
            schema.get("properties").members();
            schema.get("required").texts();
        }
        return schema.json();
    }

    private static Duration timeout(Node item, ObjectNode entry) {
        if (!item.has("timeout")) {
            return ProcessRunner.NO_DEADLINE;
        }
        long millis = item.get("timeout").duration(1);
        entry.put("timeout", millis);
        return Duration.ofMillis(millis);
    }

    /** Whether a trial takes nothing of this machine but during a call of a tool. */
    public boolean idleBetweenCalls() {
        return !preparesTrials
                && sources.stream().allMatch(source -> source instanceof Command || source instanceof RemoteServer);
    }

    public void start(Driver.RunContext run) {
        calls = run.toolCalls();
        arm.start(run);
    }

    /** The arm's programs and folder. */
    public ProcessArm arm() {
        return arm;
    }

    /** Members to add to the arm's definition. */
    public ObjectNode definition() {
        return Json.object()
                .set("tools", definition)
                .set("deny", Json.of(denied))
                .setAll(arm.definition());
    }
}
