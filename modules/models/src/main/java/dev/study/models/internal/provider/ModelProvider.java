package dev.study.models.internal.provider;

import static java.util.Objects.requireNonNullElse;

import dev.study.core.StudyException;
import dev.study.models.internal.wire.WireProtocol;
import dev.study.models.internal.wire.WireRoute;
import dev.study.models.internal.wire.Wires;
import dev.study.models.transport.Transport;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * A server that answers model requests.
 *
 * @param headers those of every request, the key among them
 * @param hosted it is a built-in paid service
 * @param unusable why no live request can be made, such as a key that is not set
 * @param prices those that the study declares, by model name
 * @param definition what decides its answers, for a fingerprint
 */
public record ModelProvider(
        String name,
        WireProtocol wire,
        URI url,
        Map<String, String> headers,
        int resends,
        @Nullable JsonNode keepAlive,
        @Nullable String capField,
        boolean requireUsage,
        boolean hosted,
        @Nullable String unusable,
        Map<String, TokenPrice> prices,
        JsonNode definition,
        Transport transport,
        ProviderHealth health,
        ProviderPolicy policy,
        ProviderLifecycle lifecycle) {

    public WireRoute.RequestDefaults shaping(ContextWindow room) {
        return new WireRoute.RequestDefaults(
                room.output(),
                room.context(),
                room.think(),
                keepAlive,
                ServerUrls.hostedByOpenAi(url),
                capField,
                is(BuiltInProvider.Trait.USAGE_UNASKED));
    }

    private Optional<BuiltInProvider> builtIn() {
        return BuiltInProvider.behind(name, requireNonNullElse(url.getHost(), ""));
    }

    boolean is(BuiltInProvider.Trait trait) {
        return builtIn().filter(known -> known.is(trait)).isPresent();
    }

    /** The catalogue's models, for a built-in provider or one at the address of such. */
    private Map<String, ModelCatalog.Entry> catalog() {
        return builtIn().map(known -> ModelCatalog.of(known.catalog())).orElse(Map.of());
    }

    public Optional<ModelCatalog.Entry> listed(String model) {
        return Optional.ofNullable(catalog().get(model));
    }

    /** The study's price, else the catalogue's. */
    public Optional<TokenPrice> price(String model) {
        return Optional.ofNullable(prices.get(model)).or(() -> listed(model).map(ModelCatalog.Entry::price));
    }

    /** An Ollama server answers few requests at once, and queues the rest. */
    public boolean prefersOneAtATime() {
        return wire() == Wires.OLLAMA;
    }

    public boolean hasPrices() {
        return !prices.isEmpty() || !catalog().isEmpty();
    }

    /** Whether a reply's reasoning counts against its cap. */
    public boolean capsReasoning() {
        return !is(BuiltInProvider.Trait.UNCAPPED_REASONING);
    }

    /** The room with its usual cap lowered to the model's own limit, above which a request would be refused. */
    public ContextWindow fitted(ContextWindow room, String model) {
        long limit = listed(model).map(ModelCatalog.Entry::output).orElse(0L);
        return room.output() == ContextWindow.HOSTED_OUTPUT && limit > 0 && limit < room.output()
                ? room.withOutput(limit)
                : room;
    }

    /** Refuses a run that would have to call this provider and could not. */
    public void requireUsable() {
        if (unusable != null) {
            throw StudyException.config(unusable);
        }
        if (transport instanceof KeyCommandTransport command) {
            command.requireToken();
        }
    }

    /**
     * Refuses a run that declares a context above that of the model, or with no model named, above that of every pinned
     * one. Call it after {@link ProviderLifecycle#start}.
     */
    public void requireContext(@Nullable String model, @Nullable Long context) {
        Set<String> models = model == null ? lifecycle.models().keySet() : Set.of(model);
        List<String> refusals = models.stream()
                .flatMap(each -> lifecycle.exceeds(each, context == null ? 0 : context).stream())
                .toList();
        if (!refusals.isEmpty() && refusals.size() == models.size()) {
            throw StudyException.config("provider " + name + ": " + refusals.get(0));
        }
    }

    @Override
    public String toString() {
        return name; // the headers hold the key
    }
}
