package dev.study.drivers.internal.tool;

import dev.study.core.internal.io.Json;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** What a model is told of an MCP tool's result. */
final class McpResultText {
    private McpResultText() {}

    /** The text of its parts, and then its structured content, unless the text has all of that already. */
    static String of(JsonNode result) {
        String text =
                result.path("content").valueStream().map(McpResultText::part).collect(Collectors.joining("\n"));
        if (!result.hasNonNull("structuredContent")) {
            return text;
        }
        JsonNode structured = result.path("structuredContent");
        if (text.isEmpty()) {
            return Json.string(structured);
        }
        return holds(text, structured) ? text : text + "\n" + Json.string(structured);
    }

    private static String part(JsonNode part) {
        return Stream.of("/text", "/resource/text", "/uri")
                .flatMap(pointer -> part.at(pointer).stringValueOpt().stream())
                .findFirst()
                .orElseGet(() -> "[" + part.path("type").stringValue("content") + " left out]");
    }

    /** Servers repeat the content as JSON, or wrap what a function returned as {@code result}, with a part for each item. */
    private static boolean holds(String text, JsonNode structured) {
        if (Json.parseOrMissing(text).equals(structured)) {
            return true;
        }
        JsonNode wrapped = structured.path("result");
        if (structured.size() != 1 || wrapped.isMissingNode()) {
            return false;
        }
        String items = (wrapped.isArray() ? wrapped.valueStream() : Stream.of(wrapped))
                .map(Json::text)
                .collect(Collectors.joining());
        return text.replaceAll("\\s", "").equals(items.replaceAll("\\s", ""));
    }
}
