package dev.study.models.ollama;

import dev.study.core.internal.io.Json;
import dev.study.models.ollama.OllamaException.Code;
import dev.study.spi.internal.Text;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Asks an Ollama server for its version and models, checks the answers against the pins, and unloads models. */
final class OllamaMetadataChecks {
    static final String VERSION = "/api/version";

    private static final long LONGEST_PAUSE_MILLIS = 500;

    private OllamaMetadataChecks() {}

    static String version(JsonNode reply, @Nullable String expected) {
        String found = text(reply, "version", VERSION);
        if (expected != null && !found.equals(expected)) {
            throw new OllamaException(
                    Code.VERSION, "Ollama's version is " + Text.quote(found) + ", not " + Text.quote(expected));
        }
        return found;
    }

    static Verified pins(OllamaMetadataClient calls, Pins pins, String version) {
        Map<String, String> present = tags(calls);
        pins.digests().forEach((model, pinned) -> {
            String found = present.get(model);
            if (!pinned.equals(found)) {
                throw new OllamaException(
                        Code.MODEL,
                        found == null
                                ? model + " is not in the store, and Study pulls nothing"
                                : model + " has the digest " + Text.quote(found) + ", and is pinned to " + pinned);
            }
        });
        Map<String, Verified.Model> models = new HashMap<>();
        pins.digests().forEach((model, digest) -> models.put(model, new Verified.Model(digest, context(calls, model))));
        return new Verified(version, models);
    }

    /** The digest of each model that runs here. One that runs in Ollama's cloud has nothing to pin. */
    static Map<String, String> tags(OllamaMetadataClient calls) {
        Map<String, String> digests = new TreeMap<>();
        for (JsonNode model : models(calls, "/api/tags")) {
            if (!model.has("remote_host")) {
                digests.put(
                        Pins.canonical(text(model, "name", "/api/tags")),
                        text(model, "digest", "/api/tags").replaceFirst("^sha256:", ""));
            }
        }
        return digests;
    }

    private static @Nullable Long context(OllamaMetadataClient calls, String model) {
        JsonNode info =
                calls.post("/api/show", Json.object().put("model", model)).path("model_info");
        return info.propertyStream()
                .filter(fact -> info.has("general.architecture")
                        ? fact.getKey().equals(Json.text(info.path("general.architecture")) + ".context_length")
                        : fact.getKey().matches("[^.]+\\.context_length"))
                .map(fact -> fact.getValue().longValue(0))
                .filter(length -> length > 0)
                .findFirst()
                .orElse(null);
    }

    /** Ollama says "unload" even of a model that is busy, so only its list of running models confirms it. */
    static void unload(OllamaMetadataClient calls, Pins pins, Duration patience) {
        for (String model : pins.digests().keySet()) {
            JsonNode reply = calls.post(
                    "/api/generate",
                    Json.object().put("model", model).put("keep_alive", 0).put("stream", false));
            if (!reply.path("done_reason").stringValue("").equals("unload")) {
                throw new OllamaException(
                        Code.UNLOAD,
                        "asked to unload " + model + ", Ollama answered " + Text.quote(Json.string(reply)));
            }
        }
        long began = System.nanoTime();
        for (long pause = 20; ; pause = Math.min(2 * pause, LONGEST_PAUSE_MILLIS)) {
            // Two names with the same weights share a runner, which is listed under either.
            List<String> loaded = models(calls, "/api/ps")
                    .valueStream()
                    .filter(model -> pins.has(text(model, "name", "/api/ps"))
                            || pins.digests().containsValue(model.path("digest").stringValue("")))
                    .map(model -> Text.quote(text(model, "name", "/api/ps")))
                    .toList();
            if (loaded.isEmpty()) {
                return;
            }
            if (Duration.ofNanos(System.nanoTime() - began).compareTo(patience) > 0) {
                throw new OllamaException(
                        Code.UNLOAD,
                        String.join(", ", loaded) + " was still loaded after " + patience.toMillis() + " ms");
            }
            calls.pause(pause);
        }
    }

    private static JsonNode models(OllamaMetadataClient calls, String path) {
        JsonNode models = calls.get(path).path("models");
        if (!models.isArray() && !models.isNull()) {
            throw new OllamaException(Code.METADATA, path + ": the reply has no list of models");
        }
        return models;
    }

    private static String text(JsonNode reply, String key, String path) {
        return reply.path(key)
                .stringValueOpt()
                .orElseThrow(() -> new OllamaException(Code.METADATA, path + ": the reply has no " + key));
    }
}
