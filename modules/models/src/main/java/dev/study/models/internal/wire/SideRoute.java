package dev.study.models.internal.wire;

import dev.study.core.Role;
import dev.study.core.internal.io.Json;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * An endpoint that programs call beside a chat. It takes no cap, and its reply is one document, of which only the
 * counts are read.
 *
 * @param named the model that its path names, or empty
 */
record SideRoute(WireProtocol wire, String path, Kind kind, String named) implements WireRoute {
    /** A model's name as one segment of a path, from which no server can climb to another endpoint. */
    static final String MODEL_SEGMENT = "(?!.*\\.\\.)\\w(?:[\\w.:@-]|%2[Ff]|%3[Aa])*+";

    enum Kind {
        /** Lists or describes models, by GET. */
        LISTING,
        /** Counts tokens or describes a model, by POST. */
        INQUIRY,
        EMBEDDING,
        RERANK,
        COMPACTION
    }

    static Optional<WireRoute> of(WireProtocol wire, String path, Kind kind) {
        return Optional.of(new SideRoute(wire, path, kind, ""));
    }

    @Override
    public String method() {
        return kind == Kind.LISTING ? "GET" : "POST";
    }

    @Override
    public Optional<Role> role() {
        return switch (kind) {
            case LISTING, INQUIRY -> Optional.of(Role.METADATA);
            case EMBEDDING, RERANK -> Optional.of(Role.EMBEDDING);
            case COMPACTION -> Optional.empty();
        };
    }

    @Override
    public boolean uncapped() {
        return kind == Kind.COMPACTION;
    }

    @Override
    public String model(JsonNode body) {
        return named.isEmpty() ? WireRoute.super.model(body) : named;
    }

    @Override
    public boolean streamed(JsonNode body) {
        return false;
    }

    @Override
    public String capField(JsonNode body) {
        return "";
    }

    /** A reranker reads the query again with each document. */
    @Override
    public long templateTokens(JsonNode body) {
        long documents = body.path("documents").size();
        return kind == Kind.RERANK
                ? documents * (Json.bytes(Json.array().add(body.get("query"))).length + TemplateAllowance.of(1, 0))
                : TemplateAllowance.of(body);
    }

    @Override
    public CostBounds shape(ObjectNode body, RequestDefaults defaults) {
        boolean bounded = kind == Kind.COMPACTION
                ? OpenAiWire.RESPONSES.shape(body.deepCopy(), defaults).bounded()
                : Stream.of("inlineData", "inline_data", "fileData", "file_data", "image", "image_url")
                        .allMatch(media -> body.findValue(media) == null);
        return new CostBounds(0, 1, bounded, false);
    }

    @Override
    public void readEvent(JsonNode event, ReplyBuilder reply) {
        readWhole(event, reply);
    }

    @Override
    public void readWhole(JsonNode body, ReplyBuilder reply) {
        reply.begun = true;
        reply.ended = true;
        reply.end = body;
        if (kind == Kind.COMPACTION) {
            reply.count(
                    WireJson.count(body.at("/usage/input_tokens")),
                    WireJson.count(body.at("/usage/output_tokens")),
                    WireJson.count(body.at("/usage/input_tokens_details/cached_tokens")),
                    WireJson.count(body.at("/usage/input_tokens_details/cache_write_tokens")));
        } else {
            Stream.of("/usage/total_tokens", "/usageMetadata/promptTokenCount", "/meta/tokens/input_tokens")
                    .forEach(field -> reply.count(WireJson.count(body.at(field)), 0, 0, 0));
        }
    }
}
