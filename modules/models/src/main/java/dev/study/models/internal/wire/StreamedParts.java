package dev.study.models.internal.wire;

import dev.study.core.internal.io.Json;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Joins the parts of a model's turn as the wire gives them, so that they can go back to it unchanged. */
final class StreamedParts {
    private record Part(ObjectNode fixed, Map<String, StreamedText> growing) {}

    private final TreeMap<Long, Part> parts = new TreeMap<>();

    void begin(long index, JsonNode part) {
        ObjectNode fixed = part instanceof ObjectNode given ? Json.object().setAll(given) : Json.object();
        parts.put(index, new Part(fixed, new LinkedHashMap<>()));
    }

    void add(JsonNode part) {
        begin(last() + 1, part);
    }

    void dropFrom(long index) {
        parts.tailMap(index).clear();
    }

    /** The index of the last part, or -1. */
    long last() {
        return parts.isEmpty() ? -1 : parts.lastKey();
    }

    /** The part at an index without the pieces that were appended to it. It is empty if it has not begun. */
    ObjectNode at(long index) {
        Part part = parts.get(index);
        return part == null ? Json.object() : part.fixed();
    }

    /** Adds a piece to a text of a part that has begun. Anything but text is passed over. */
    void append(long index, String field, JsonNode piece) {
        Part part = parts.get(index);
        if (part != null && piece.isString()) {
            part.growing().computeIfAbsent(field, unused -> new StreamedText()).append(piece.stringValue());
        }
    }

    ArrayNode joined() {
        ArrayNode joined = Json.array();
        for (Part part : parts.values()) {
            ObjectNode whole = joined.addObject().setAll(part.fixed());
            part.growing().forEach((field, text) -> whole.put(field, WireJson.text(whole.path(field)) + text.joined()));
        }
        return joined;
    }
}
