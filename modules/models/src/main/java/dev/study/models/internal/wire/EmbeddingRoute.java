package dev.study.models.internal.wire;

import dev.study.core.Role;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The endpoint at which OpenAI's or Ollama's wire turns {@code {model, input}} into vectors. It has no output tokens. */
public record EmbeddingRoute(WireProtocol wire, String path) implements WireRoute {
    /** Empty for a wire that has none. */
    public static Optional<EmbeddingRoute> of(WireProtocol wire) {
        if (wire == Wires.OLLAMA) {
            return Optional.of(new EmbeddingRoute(wire, "/api/embed"));
        }
        return wire == Wires.OPENAI ? Optional.of(new EmbeddingRoute(wire, "/embeddings")) : Optional.empty();
    }

    /** The vectors of a reply's body, in the order of the inputs. */
    public List<JsonNode> vectors(JsonNode body) {
        return wire == Wires.OLLAMA
                ? body.path("embeddings").valueStream().toList()
                : body.path("data")
                        .valueStream()
                        .sorted(Comparator.comparingInt(
                                item -> item.path("index").asInt(0)))
                        .map(item -> item.path("embedding"))
                        .toList();
    }

    @Override
    public Optional<Role> role() {
        return Optional.of(Role.EMBEDDING);
    }

    @Override
    public String capField(JsonNode body) {
        return "";
    }

    @Override
    public CostBounds shape(ObjectNode body, RequestDefaults defaults) {
        if (wire == Wires.OLLAMA && !body.path("truncate").booleanValue(false)) {
            // Left to itself, Ollama embeds only the start of a long text and says nothing.
            body.put("truncate", false);
        }
        return new CostBounds(0, 1, true, false);
    }

    @Override
    public void readEvent(JsonNode event, ReplyBuilder reply) {
        readWhole(event, reply);
    }

    @Override
    public void readWhole(JsonNode body, ReplyBuilder reply) {
        reply.begun = !vectors(body).isEmpty();
        reply.ended = reply.begun;
        reply.end = body;
        JsonNode tokens = wire == Wires.OLLAMA
                ? body.path("prompt_eval_count")
                : body.path("usage").path("prompt_tokens");
        reply.count(WireJson.count(tokens), 0, 0, 0);
    }
}
