package dev.study.evaluator.internal.agent;

import dev.study.core.internal.document.PromptFiles;
import dev.study.core.internal.driver.StudyDeclaration;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.SecretRedactor;
import dev.study.evaluator.Agent;
import dev.study.models.internal.gateway.ModelGateway;
import dev.study.models.internal.provider.ContextWindow;
import dev.study.models.internal.provider.ModelOptionsCheck;
import dev.study.models.internal.provider.ModelProvider;
import dev.study.models.internal.provider.ProviderRegistry;
import dev.study.models.internal.wire.WireProtocol;
import dev.study.models.internal.wire.Wires;
import dev.study.spi.Node;
import dev.study.spi.internal.Text;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.NullNode;

/**
 * A manifest's {@code agents}: the collector and the judge, with their providers and limits.
 *
 * @param guidance the user's own, or empty
 */
public record AgentSettings(
        @Nullable AgentRunner collector,
        @Nullable AgentRunner judge,
        int maxActions,
        boolean counterReview,
        String guidance) {
    /** The caller's own agents, which take the place of the manifest's. */
    public record CustomAgents(
            @Nullable Agent collector, @Nullable Agent judge) {
        public static final CustomAgents NONE = new CustomAgents(null, null);
    }

    /** Ollama's own window is too small for the guidance, and it would drop the start of it unasked. */
    private static final long OLLAMA_CONTEXT = 32_768;

    /** Mistakes are noted on the manifest, and keys are put in {@code secrets}. */
    public static AgentSettings read(
            Node manifest, Map<String, String> environment, SecretRedactor secrets, CustomAgents own) {
        Node agents = manifest.get("agents")
                .only("collector", "judge", "maxActions", "counterReview", "guidance", "providers", "prices");
        Map<String, Node> study = new LinkedHashMap<>();
        study.put("bounds", manifest.mappingOf(Map.of("series", manifest.get("budget"))));
        for (String key : List.of("providers", "prices")) {
            if (agents.has(key) && manifest.has(key)) {
                agents.get(key).problem(Text.quote(key) + " is given both under agents and beside it", "keep one");
            }
            study.put(key, (agents.has(key) ? agents : manifest).get(key));
        }
        var providers =
                ProviderRegistry.withoutArms(new StudyDeclaration(manifest.mappingOf(study), environment, secrets));
        return new AgentSettings(
                readRunner(agents.get("collector"), own.collector(), providers, environment),
                readRunner(agents.get("judge"), own.judge(), providers, environment),
                (int) agents.get("maxActions").count(1, 360, 180),
                agents.get("counterReview").flag(false),
                PromptFiles.text(agents.get("guidance")).flatMap(Node::text).orElse(""));
    }

    private static @Nullable AgentRunner readRunner(
            Node node, @Nullable Agent own, ProviderRegistry providers, Map<String, String> environment) {
        if (own != null) {
            return new JavaAgentRunner(own, routes(node, providers));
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
            return new CommandAgentRunner(node, routes(node, providers), environment);
        }
        node.only("model", "options", "room");
        return providers
                .model(node.get("model"))
                .map(model -> model(node, model, providers))
                .orElse(null);
    }

    private static AgentRunner model(Node node, ProviderRegistry.Model model, ProviderRegistry providers) {
        Node declared = node.get("room");
        WireProtocol wire = model.provider().wire();
        if (wire == Wires.OLLAMA
                && !declared.has("context")
                && !node.get("options").has("num_ctx")) {
            declared = declared.with("context", declared.textOf(String.valueOf(OLLAMA_CONTEXT)));
        }
        ContextWindow room = providers.room(declared, model.provider());
        ModelOptionsCheck.check(node.get("options"), wire, room);
        return new ModelAgentRunner(
                model, room, node.has("options") ? node.get("options").json() : Json.object());
    }

    private static AgentGatewayRoutes routes(Node node, ProviderRegistry providers) {
        Node named = node.get("provider");
        Map<WireProtocol, ModelProvider> chosen = new LinkedHashMap<>();
        for (Node name : named.json().isArray()
                ? named.items()
                : Stream.of(named).filter(Node::present).toList()) {
            providers
                    .named(name.text(""), name)
                    .filter(provider -> chosen.put(provider.wire(), provider) != null)
                    .ifPresent(provider ->
                            name.problem("two providers are of the wire " + provider.wire(), "name one for each wire"));
        }
        Map<WireProtocol, ModelGateway.Upstream> upstreams = new LinkedHashMap<>();
        for (WireProtocol wire : Wires.ALL) {
            ModelProvider provider = chosen.getOrDefault(wire, providers.builtIn(wire));
            upstreams.put(wire, new ModelGateway.Upstream(provider, providers.room(node.get("room"), provider)));
        }
        return new AgentGatewayRoutes(List.copyOf(chosen.values()), upstreams);
    }

    public List<AgentRunner> runners() {
        return Stream.concat(Stream.ofNullable(collector), Stream.ofNullable(judge))
                .toList();
    }

    public JsonNode definition() {
        return Json.object()
                .put("guidance", AgentGuidance.digest())
                .put("ownGuidance", guidance)
                .set("collector", collector == null ? NullNode.getInstance() : collector.definition())
                .set("judge", judge == null ? NullNode.getInstance() : judge.definition())
                .put("maxActions", maxActions)
                .put("counterReview", counterReview);
    }
}
