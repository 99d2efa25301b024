package dev.study.models.ollama;

import dev.study.core.Exchange;
import java.net.URI;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What a server showed when its pins were checked.
 *
 * @param models by their {@linkplain Pins#canonical canonical} names
 */
public record Verified(String version, Map<String, Model> models) {
    /** @param context the model's own window in tokens, when it states one */
    public record Model(String digest, @Nullable Long context) {}

    public Verified {
        models = Collections.unmodifiableMap(new TreeMap<>(models));
    }

    /** Checks pins on a server that is not ours. {@code version} is the one that it must have, if any, and {@code mask} takes keys out of a reply that a refusal quotes. */
    public static Verified on(
            URI server,
            Map<String, String> headers,
            Pins pins,
            @Nullable String version,
            MetadataBudget budget,
            Runnable guard,
            Consumer<Exchange> recorder,
            UnaryOperator<String> mask) {
        var calls = new OllamaMetadataClient(server, headers, budget, guard, recorder, mask);
        return OllamaMetadataChecks.pins(
                calls, pins, OllamaMetadataChecks.version(calls.get(OllamaMetadataChecks.VERSION), version));
    }
}
