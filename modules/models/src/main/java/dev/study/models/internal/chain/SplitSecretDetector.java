package dev.study.models.internal.chain;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.SecretRedactor;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/**
 * Detects a key that is split across the events of a stream, so that no one line holds it and masking line by line
 * would miss it.
 */
final class SplitSecretDetector {
    /** The members whose pieces a client joins, on every wire. */
    private static final Set<String> JOINED = Set.of(
            "content",
            "text",
            "response",
            "refusal",
            "thinking",
            "reasoning",
            "reasoning_content",
            "delta",
            "arguments",
            "partial_json");

    private final SecretRedactor secrets;

    /** For each text that ends in the start of a key, that start. */
    private final Map<String, String> begun = new HashMap<>();

    private final List<byte[]> held = new ArrayList<>();

    /** How many of those starts are long enough to give something away. */
    private int revealingPrefixes;

    private boolean foundSecret;

    SplitSecretDetector(SecretRedactor secrets) {
        this.secrets = secrets;
    }

    /** Takes the next lines, and gives those that may be passed on now. None may while a key could be under way. */
    List<byte[]> pass(byte[] lines) {
        if (secrets.isEmpty()) {
            return List.of(lines);
        }
        for (int from = 0, to = 0; from < lines.length; from = ++to) {
            int brace = -1;
            for (; to < lines.length && lines[to] != '\n' && lines[to] != '\r'; to++) {
                brace = brace < 0 && lines[to] == '{' ? to : brace;
            }
            if (brace >= 0) {
                read(Json.parseOrMissing(new String(lines, brace, to - brace, UTF_8)), "");
            }
        }
        held.add(lines);
        return revealingPrefixes > 0 ? List.of() : rest();
    }

    /** Releases the lines that are still held back, unless a key was found. */
    List<byte[]> rest() {
        List<byte[]> rest = foundSecret ? List.of() : List.copyOf(held);
        held.clear();
        return rest;
    }

    boolean foundSecret() {
        return foundSecret;
    }

    /** {@code owner} tells apart the answers and tool calls whose pieces arrive in turns. */
    private void read(JsonNode value, String owner) {
        if (value.isArray()) {
            value.forEach(item -> read(item, owner + item.path("index").asInt(0) + "/"));
            return;
        }
        for (Map.Entry<String, JsonNode> member : value.properties()) {
            if (!member.getValue().isString()) {
                read(member.getValue(), owner);
            } else if (JOINED.contains(member.getKey())) {
                join(owner + member.getKey(), member.getValue().stringValue());
            }
        }
    }

    private void join(String name, String piece) {
        String before = begun.getOrDefault(name, "");
        String text = before.isEmpty() ? piece : before + piece;
        foundSecret |= secrets.foundIn(text);
        String start = secrets.startAtEndOf(text);
        revealingPrefixes += (SecretRedactor.telling(start) ? 1 : 0) - (SecretRedactor.telling(before) ? 1 : 0);
        if (start.isEmpty()) {
            begun.remove(name);
        } else {
            begun.put(name, start);
        }
    }
}
