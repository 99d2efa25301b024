package dev.study.models.internal.provider;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.study.core.Role;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.Sha256;
import dev.study.models.internal.wire.RequestFields;
import dev.study.models.internal.wire.WireProtocol;
import dev.study.models.internal.wire.WireRoute;
import dev.study.models.internal.wire.Wires;
import dev.study.models.ollama.Pins;
import dev.study.spi.Node;
import dev.study.spi.internal.Text;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The rules for which requests a provider accepts. They do no I/O, so that a replay judges a request as the live run
 * did.
 *
 * @param roles what each role may ask; with none, any role may ask anything
 * @param procedure the requests of a trial in order; with none, any
 */
public record ProviderPolicy(Map<Role, Rule> roles, List<Step> procedure) {
    public static final ProviderPolicy NONE = new ProviderPolicy(Map.of(), List.of());

    /** What is left out is free. */
    record Rule(
            @Nullable String model,
            @Nullable JsonNode options,
            @Nullable JsonNode think,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            Long context,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            Boolean gradeCapped) {}

    /** What is left out is free. */
    record Step(
            @Nullable Role role,
            @Nullable String sha256,
            @Nullable Long bytes) {}

    static ProviderPolicy read(Node provider, WireProtocol wire) {
        List<String> names = Stream.of(Role.values())
                .filter(role -> role != Role.METADATA)
                .map(Role::toString)
                .toList();
        Map<Role, Rule> roles = new EnumMap<>(Role.class);
        Node declared = provider.get("roles").only(names);
        for (String name : names) {
            if (declared.json().has(name)) {
                roles.put(
                        role(name),
                        rule(declared.get(name).only("model", "options", "think", "context", "onLength"), wire));
            }
        }
        List<Step> steps = provider.get("procedure").items().stream()
                .map(step -> step(step, names))
                .toList();
        for (Node part : List.of(declared, provider.get("procedure"))) {
            if (part.json().isContainer() && part.json().isEmpty()) {
                part.problem(part.name() + " is empty, and would allow no request", "fill it in, or remove it");
            }
        }
        return new ProviderPolicy(roles, steps);
    }

    private static Rule rule(Node rule, WireProtocol wire) {
        rule.get("options").members();
        if (rule.has("think") && wire != Wires.OLLAMA) {
            rule.get("think").problem("think is for Ollama", "put this wire's own setting under options");
        }
        ContextWindow room = ContextWindow.read(
                rule.mappingOf(Map.of("context", rule.get("context"), "onLength", rule.get("onLength"))), false);
        return new Rule(
                rule.get("model").text().orElse(null),
                rule.has("options") ? rule.get("options").json() : null,
                ContextWindow.think(rule.get("think")),
                room.context(),
                rule.has("onLength") ? room.gradeCapped() : null);
    }

    private static Step step(Node step, List<String> roles) {
        step.only("role", "sha256", "bytes");
        String digest = step.get("sha256")
                .text()
                .map(typed -> typed.strip().toLowerCase(Locale.ROOT))
                .orElse(null);
        if (digest != null ? !Sha256.isDigest(digest) : !step.has("bytes")) {
            step.problem(
                    "a step of a procedure gives its request's SHA-256 or its length",
                    "write {sha256: <64 hex digits>} or {bytes: 212}");
        }
        return new Step(
                step.has("role") ? role(step.get("role").choice("agent", roles)) : null,
                digest,
                step.has("bytes") ? step.get("bytes").count(1, Long.MAX_VALUE, 1) : null);
    }

    private static Role role(String name) {
        return Role.valueOf(name.toUpperCase(Locale.ROOT));
    }

    /** Adds to a provider's definition whatever is declared. */
    void describe(ObjectNode definition) {
        if (!roles.isEmpty()) {
            definition.set("roles", Json.of(roles));
        }
        if (!procedure.isEmpty()) {
            definition.set("procedure", Json.of(procedure));
        }
    }

    /** The role of a program's request for a model: the first that names it, else the agent. */
    public Role roleOf(WireProtocol wire, String model) {
        return roles.entrySet().stream()
                .filter(role -> role.getKey() != Role.USER
                        && role.getValue().model() != null
                        && sameModel(wire, role.getValue().model(), model))
                .map(Map.Entry::getKey)
                .findFirst()
                .orElse(Role.AGENT);
    }

    /** A caller's room, with the role's own {@code context} and {@code onLength} in place of its own. */
    public ContextWindow room(Role role, ContextWindow room) {
        Rule rule = roles.get(role);
        if (rule == null) {
            return room;
        }
        Long context = rule.context();
        return new ContextWindow(
                context != null ? context : room.context(),
                context != null && room.output() >= context ? context / 2 : room.output(),
                room.safety(),
                room.recap(),
                room.think(),
                requireNonNullElse(rule.gradeCapped(), room.gradeCapped()));
    }

    /** How a request, as it would be sent, differs from its role's rule. */
    public Optional<String> difference(Role role, WireRoute route, ContextWindow room, JsonNode body) {
        Rule rule = roles.get(role);
        if (rule == null) {
            return roles.isEmpty() ? Optional.empty() : Optional.of("the role " + role + " is not among its roles");
        }
        String where = " where roles." + role + " has ";
        String model = route.model(body);
        if (rule.model() != null && !sameModel(route.wire(), rule.model(), model)) {
            return Optional.of("the model is " + Text.quote(model) + where + Text.quote(rule.model()));
        }
        if (rule.think() != null && !rule.think().equals(body.path("think"))) {
            return Optional.of("think is " + shown(body.path("think")) + where + shown(rule.think()));
        }
        if (rule.options() == null) {
            return Optional.empty();
        }
        Map<String, JsonNode> wanted = options(rule.options(), Set.of());
        Map<String, JsonNode> asked = options(route.options(body), Set.of());
        return Stream.concat(wanted.keySet().stream(), asked.keySet().stream())
                .flatMap(name -> {
                    JsonNode found = asked.getOrDefault(name, MissingNode.getInstance());
                    JsonNode allowed = wanted.getOrDefault(name, fromRoom(name, room));
                    return allowed.equals(ProviderPolicy::compare, found)
                            ? Stream.empty()
                            : Stream.of(
                                    "the option " + Text.quote(name) + " is " + shown(found) + where + shown(allowed));
                })
                .findFirst();
    }

    /** How the request at {@code index} of a trial's differs from the procedure. */
    public Optional<String> difference(int index, Role role, byte[] request) {
        if (procedure.isEmpty()) {
            return Optional.empty();
        }
        String digest = Sha256.of(request);
        String asked =
                "request %d is {role: %s, sha256: %s, bytes: %d}".formatted(index + 1, role, digest, request.length);
        if (index >= procedure.size()) {
            return Optional.of(asked + ", and the procedure lists only " + procedure.size());
        }
        Step step = procedure.get(index);
        boolean same = (step.role() == null || step.role() == role)
                && (step.sha256() == null || step.sha256().equals(digest))
                && (step.bytes() == null || step.bytes() == request.length);
        return same ? Optional.empty() : Optional.of(asked + ", which is not that step of the procedure");
    }

    /** How many requests a trial must make. */
    public int steps() {
        return procedure.size();
    }

    private static boolean sameModel(WireProtocol wire, String one, String other) {
        return wire == Wires.OLLAMA ? Pins.canonical(one).equals(Pins.canonical(other)) : one.equals(other);
    }

    /** Clients send null for an option that is not set. Which field holds the cap is Study's choice, so all are one. */
    private static Map<String, JsonNode> options(JsonNode object, Set<String> except) {
        Map<String, JsonNode> options = new TreeMap<>();
        object.propertyStream()
                .filter(member -> !member.getValue().isNull() && !except.contains(member.getKey()))
                .forEach(member -> options.merge(
                        RequestFields.CAPS.contains(member.getKey())
                                        && !member.getKey().equals("num_predict")
                                ? "max_tokens"
                                : member.getKey(),
                        member.getValue(),
                        (one, other) ->
                                one.equals(other) ? one : Json.array().add(one).add(other)));
        return options;
    }

    /** What Study itself writes into a request need not be listed. */
    private static JsonNode fromRoom(String option, ContextWindow room) {
        Long context = room.context();
        return RequestFields.CAPS.contains(option)
                ? Json.of(room.output())
                : option.equals("num_ctx") && context != null ? Json.of(context) : MissingNode.getInstance();
    }

    /** 0 and 0.0 are the same option. */
    private static int compare(JsonNode one, JsonNode other) {
        return one.isNumber() && other.isNumber()
                ? one.decimalValue().compareTo(other.decimalValue())
                : one.equals(other) ? 0 : 1;
    }

    private static String shown(JsonNode value) {
        return value.isMissingNode() ? "none" : Text.shorten(Json.string(value), 120);
    }
}
