package dev.study.models.internal.provider;

import static java.util.Objects.requireNonNull;

import dev.study.core.Exchange;
import dev.study.core.TrialId;
import dev.study.core.internal.driver.StudyDeclaration;
import dev.study.core.meter.Usage;
import dev.study.core.result.Call;
import dev.study.core.result.Result;
import dev.study.models.internal.wire.ChatRoute;
import dev.study.models.internal.wire.OpenAiWire;
import dev.study.models.internal.wire.WireProtocol;
import dev.study.models.internal.wire.Wires;
import dev.study.spi.Node;
import dev.study.spi.internal.Text;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** A study's providers by name, with their prices and token limits. */
public final class ProviderRegistry {
    /** A model on a provider. */
    public record Model(ModelProvider provider, String name) {
        private static final Pattern OPENAIS_OWN = Pattern.compile("(ft:|openai[/.])?(gpt-|o)\\d.*");

        /** The endpoint at which it is asked without tools. */
        public ChatRoute route() {
            return responsesOnly() ? OpenAiWire.RESPONSES : provider.wire().chatRoute(name);
        }

        /** The endpoint at which it is asked with tools. */
        public ChatRoute toolRoute() {
            return responsesOnly() ? OpenAiWire.RESPONSES : provider.wire().toolRoute(name);
        }

        /** The endpoint at which it is held to a schema, when it would else be asked at {@code usual}. */
        public ChatRoute schemaRoute(ChatRoute usual) {
            return usual == OpenAiWire.CHAT && provider.is(BuiltInProvider.Trait.SCHEMAS_NEED_RESPONSES)
                    ? OpenAiWire.RESPONSES
                    : usual;
        }

        private boolean responsesOnly() {
            return provider.wire() == Wires.OPENAI
                    && provider.listed(name)
                            .filter(ModelCatalog.Entry::responsesOnly)
                            .isPresent();
        }

        /** Whether its wire's limits on a schema hold for it. Other servers on OpenAI's wire take any schema. */
        public boolean limitsSchemas() {
            return provider.wire() != Wires.OPENAI
                    || ServerUrls.hostedByOpenAi(provider.url())
                    || OPENAIS_OWN.matcher(name).matches();
        }

        @Override
        public String toString() {
            return provider.name() + "/" + name;
        }
    }

    private final StudyDeclaration declaration;
    private final Map<String, ModelProvider> providers = new LinkedHashMap<>();

    public ProviderRegistry(StudyDeclaration declaration) {
        this.declaration = declaration;
        Node declared = declaration.root().get("providers");
        Set<String> names = new LinkedHashSet<>(declared.members().keySet());
        BuiltInProvider.ALL.forEach(provider -> names.add(provider.name()));
        Map<String, Map<String, TokenPrice>> prices = new HashMap<>();
        declaration.root().get("prices").members().forEach((model, price) -> {
            String[] parts = model.split("/", 2);
            if (parts.length < 2 || !names.contains(parts[0])) {
                price.problem(
                        "the price of " + Text.quote(model) + " names no known provider",
                        "write it as provider/name, as in an arm");
            } else {
                prices.computeIfAbsent(parts[0], provider -> new HashMap<>()).put(parts[1], TokenPrice.read(price));
            }
        });
        for (String name : names) {
            if (name.isBlank() || name.contains("/")) {
                declared.get(name).problem("a provider's name cannot be blank or hold a slash", "rename it");
            }
            providers.put(
                    name,
                    new ProviderReader(name, declared.get(name), declaration)
                            .read(prices.getOrDefault(name, Map.of())));
        }
        ContextWindow.read(declaration.root().get("room"), false);
    }

    /** Notes the mistakes and the keys in providers that are not a study's own. */
    public static void check(StudyDeclaration declaration) {
        withoutArms(declaration);
    }

    /** The providers of judges or of an evaluation. Study itself is their client, so none has an {@code entry}. */
    public static ProviderRegistry withoutArms(StudyDeclaration declaration) {
        declaration.root().get("providers").members().values().stream()
                .filter(provider -> provider.has("entry"))
                .forEach(provider -> provider.get("entry")
                        .problem("entry is the code of an arm's client, and no arm calls this provider", "remove it"));
        return new ProviderRegistry(declaration);
    }

    /** The built-in provider of a wire, with any settings that the study gives it. */
    public ModelProvider builtIn(WireProtocol wire) {
        return requireNonNull(providers.get(wire.toString()));
    }

    /** Whether it is a built-in provider to which the study gives no address. */
    public boolean addressedByEnvironment(ModelProvider provider) {
        return !declaration.root().get("providers").get(provider.name()).has("url");
    }

    /** Learns from a result that is being resumed what its models answer, and by how much their counts passed our bound. */
    public void recall(Result earlier) {
        for (TrialId trial : earlier.trials()) {
            List<List<Call>> starts = earlier.history(trial).calls();
            for (int index = 0; index < starts.size(); index++) {
                int start = index + 1;
                starts.get(index).forEach(call -> recall(call, () -> earlier.exchanges(trial, start)));
            }
        }
    }

    private void recall(Call call, Supplier<List<Exchange>> exchanges) {
        Usage.ModelCall used = call.usage().call();
        String[] parts = used == null ? new String[0] : used.model().split("/", 2);
        ModelProvider provider = parts.length == 2 ? providers.get(parts[0]) : null;
        if (used == null || provider == null) {
            return;
        }
        if (used.excess() != null) {
            provider.health().noteExcess(parts[1], used.excess());
        }
        ModelTraffic traffic = provider.health().traffic(parts[1]);
        if (call.answeredBy().isPresent() && !traffic.everAnswered()) {
            traffic.hasAnswered();
            exchanges.get().stream()
                    .filter(exchange -> exchange.ticket() == call.admission().ticket())
                    .forEach(exchange ->
                            AnsweredRequest.of(provider.wire(), exchange).ifPresent(traffic::remember));
        }
    }

    /** The provider that {@code where} names. */
    public Optional<ModelProvider> named(String name, Node where) {
        if (!providers.containsKey(name)) {
            where.problem(
                    "there is no provider " + Text.quote(name),
                    Node.suggest(name, providers.keySet()) + " Others are declared under providers");
        }
        return Optional.ofNullable(providers.get(name));
    }

    /** Reads {@code provider/name}. Under a limit on money, the model must have a price. */
    public Optional<Model> model(Node reference) {
        String[] parts = reference.text("").strip().split("/", 2);
        if (parts.length < 2 || parts[1].isBlank()) {
            reference.problem(
                    "a model is named as provider/name, not " + Text.quote(reference.text("")),
                    "write it like ollama/qwen3:1.7b or openai/gpt-5");
            return Optional.empty();
        }
        Optional<Model> model = named(parts[0], reference).map(provider -> new Model(provider, parts[1]));
        model.flatMap(found -> found.provider().lifecycle().refuses(found.name()))
                .ifPresent(why -> reference.problem(why, "add it to pins: study pin ollama prints its digest"));
        if (model.isPresent()
                && declaration.limitsMoney()
                && model.get().provider().price(parts[1]).isEmpty()) {
            reference.problem(
                    "the study limits usd, but " + model.get() + " has no price",
                    "add prices: {\"" + model.get() + "\": {input: 1.25, output: 10}}, in USD per million tokens");
        }
        return model;
    }

    /** The token limits on a provider: the study's {@code room}, overridden by an arm's own. */
    public ContextWindow room(Node armsOwn, ModelProvider provider) {
        Node concurrency = declaration.root().get("concurrency");
        if (provider.lifecycle().oneAtATime() && concurrency.json().longValue(1) > 1) {
            concurrency.problem(
                    "(invalid) provider " + provider
                            + " unloads its models before each trial, so trials cannot overlap",
                    "remove concurrency, or set unload: series in daemon");
        }
        return ContextWindow.read(declaration.root().get("room").overlaid(armsOwn), provider.hosted());
    }
}
