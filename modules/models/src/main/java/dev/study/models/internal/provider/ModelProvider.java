package dev.study.models.internal.provider;

import dev.study.core.StudyException;
import dev.study.models.internal.wire.WireProtocol;
import dev.study.models.internal.wire.WireRoute;
import dev.study.models.transport.Transport;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * A server that answers model requests.
 *
 * @param headers those of every request, the key among them
 * @param hosted it is a built-in paid service
 * @param unusable why no live request can be made, such as a key that is not set
 * @param prices by model name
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
                room.output(), room.context(), room.think(), keepAlive, ServerUrls.hostedByOpenAi(url), capField);
    }

    /** Refuses a run that would have to call this provider and could not. */
    public void requireUsable() {
        if (unusable != null) {
            throw StudyException.config(unusable);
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
