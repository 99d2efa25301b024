package dev.study.evaluator.internal.agent;

import dev.study.core.internal.driver.Declaration;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.Secrets;
import dev.study.core.internal.io.Text;
import dev.study.core.internal.tree.Node;
import dev.study.evaluator.Agent;
import dev.study.models.internal.gateway.Gateway;
import dev.study.models.internal.provider.Options;
import dev.study.models.internal.provider.Provider;
import dev.study.models.internal.provider.Providers;
import dev.study.models.internal.provider.Room;
import dev.study.models.internal.wire.Wire;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.NullNode;

/** A manifest's {@code agents}, with their providers. */
public record Agents(@Nullable Player collector, @Nullable Player judge, int maxActions, boolean counterReview) {
    /** The caller's own, which take the place of the manifest's. */
    public record Own(@Nullable Agent collector, @Nullable Agent judge) {
        public static final Own NONE = new Own(null, null);
    }

    /** Ollama's own window is too small for the guidance, and it would drop the start of it unasked. */
    private static final long OLLAMA_CONTEXT = 16_384;

    /** Mistakes are noted on the manifest, and keys are put in {@code secrets}. */
    public static Agents read(Node manifest, Map<String, String> environment, Secrets secrets, Own own) {
        Node agents =
                manifest.get("agents").only("collector", "judge", "maxActions", "counterReview", "providers", "prices");
        Map<String, Node> study = new LinkedHashMap<>();
        study.put("bounds", manifest.mappingOf(Map.of("series", manifest.get("budget"))));
        for (String key : List.of("providers", "prices")) {
            if (agents.has(key) && manifest.has(key)) {
                agents.get(key).problem(Text.quote(key) + " is given both under agents and beside it", "keep one");
            }
            study.put(key, (agents.has(key) ? agents : manifest).get(key));
        }
        var providers = new Providers(new Declaration(manifest.mappingOf(study), environment, secrets));
        return new Agents(
                player(agents.get("collector"), own.collector(), providers, environment),
                player(agents.get("judge"), own.judge(), providers, environment),
                (int) agents.get("maxActions").count(1, 80, 55),
                agents.get("counterReview").flag(false));
    }

    private static @Nullable Player player(
            Node node, @Nullable Agent own, Providers providers, Map<String, String> environment) {
        if (own != null) {
            return new OwnPlayer(own, routes(node, providers));
        }
        if (!node.present()) {
            return null;
        }
        if (node.has("model") == node.has("command")) {
            node.problem(
                    "an agent is either a model or a command",
                    "write {model: provider/name} or {command: [program, argument]}");
            return null;
        }
        if (node.has("command")) {
            node.only("command", "provider", "room", "runtime");
            return new CommandPlayer(node, routes(node, providers), environment);
        }
        node.only("model", "options", "room");
        return providers
                .model(node.get("model"))
                .map(model -> model(node, model, providers))
                .orElse(null);
    }

    private static Player model(Node node, Providers.Model model, Providers providers) {
        Node declared = node.get("room");
        Wire wire = model.provider().wire();
        if (wire == Wire.OLLAMA
                && !declared.has("context")
                && !node.get("options").has("num_ctx")) {
            declared = declared.with("context", declared.textOf(String.valueOf(OLLAMA_CONTEXT)));
        }
        Room room = providers.room(declared, model.provider());
        Options.check(node.get("options"), wire, room);
        return new ModelPlayer(
                model, room, node.has("options") ? node.get("options").json() : Json.object());
    }

    private static Routes routes(Node node, Providers providers) {
        Node named = node.get("provider");
        Map<Wire, Provider> chosen = new EnumMap<>(Wire.class);
        for (Node name : named.json().isArray()
                ? named.items()
                : Stream.of(named).filter(Node::present).toList()) {
            providers
                    .named(name.text(""), name)
                    .filter(provider -> chosen.put(provider.wire(), provider) != null)
                    .ifPresent(provider ->
                            name.problem("two providers are of the wire " + provider.wire(), "name one for each wire"));
        }
        Map<Wire, Gateway.Upstream> upstreams = new EnumMap<>(Wire.class);
        for (Wire wire : Wire.values()) {
            Provider provider = chosen.getOrDefault(wire, providers.builtIn(wire));
            upstreams.put(wire, new Gateway.Upstream(provider, providers.room(node.get("room"), provider)));
        }
        return new Routes(List.copyOf(chosen.values()), upstreams);
    }

    public List<Player> players() {
        return Stream.concat(Stream.ofNullable(collector), Stream.ofNullable(judge))
                .toList();
    }

    public JsonNode definition() {
        return Json.object()
                .put("guidance", Guidance.digest())
                .set("collector", collector == null ? NullNode.getInstance() : collector.definition())
                .set("judge", judge == null ? NullNode.getInstance() : judge.definition())
                .put("maxActions", maxActions)
                .put("counterReview", counterReview);
    }
}
