package dev.study.drivers.internal.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.study.core.internal.dataset.FieldTemplate;
import dev.study.core.internal.io.Json;
import dev.study.spi.Node;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** An arm's {@code script}: the replies that stand in for a model's, one for each request of a trial. */
final class ScriptedReplies {
    /** The name under which a reply quotes a tool's result. */
    static final String TOOLS = "tools";

    private final List<FieldTemplate> replies = new ArrayList<>();

    ScriptedReplies(Node script) {
        if (script.json().isArray() && script.json().isEmpty()) {
            script.problem("the script has no reply", "add one, as in script: [Hello]");
        }
        Set<String> called = new LinkedHashSet<>();
        for (Node reply : script.items()) {
            var template = new FieldTemplate(reply);
            template.fields().forEach(field -> checkQuote(reply, field, called));
            replies.add(template);
            if (reply.json().isObject()) {
                checkParts(reply, called);
            } else if (reply.text().isEmpty() && !reply.present()) {
                reply.problem("a reply is empty", "write \"\" for one with no text");
            }
        }
    }

    private static void checkQuote(Node reply, String field, Set<String> called) {
        String[] path = field.split("\\.", 3);
        if (path[0].equals(TOOLS) && (path.length < 2 || !called.contains(path[1]))) {
            reply.problem(
                    "{{" + field + "}} quotes no call of an earlier reply",
                    "write {{tools.NAME}}, with the name or id of a call that comes before");
        }
    }

    private static void checkParts(Node reply, Set<String> called) {
        reply.only("content", "thinking", "toolCalls", "truncated");
        reply.get("content").text();
        reply.get("thinking").text();
        reply.get("truncated").flag(false);
        for (Node call : reply.get("toolCalls").items()) {
            call.only("id", "name", "arguments")
                    .required("name", "search")
                    .text()
                    .ifPresent(called::add);
            call.get("id").text().ifPresent(called::add);
        }
    }

    List<FieldTemplate> templates() {
        return replies;
    }

    JsonNode definition() {
        return Json.of(replies.stream().map(reply -> reply.source().json()).toList());
    }

    int size() {
        return replies.size();
    }

    /** One reply on Ollama's wire. Its counts are estimates, so that limits on tokens bite as they would on a model. */
    byte[] reply(int index, Function<String, JsonNode> values, long input, long cap) {
        FieldTemplate template = replies.get(index);
        JsonNode filled = template.render(values);
        JsonNode reply =
                template.source().json().isObject() ? filled : Json.object().set("content", filled);
        ObjectNode message = Json.object()
                .put("role", "assistant")
                .put("content", text(reply, "content"))
                .put("thinking", text(reply, "thinking"));
        long output = TokenEstimator.tokens(text(reply, "content") + text(reply, "thinking"));
        for (JsonNode call : reply.path("toolCalls")) {
            output += TokenEstimator.tokens(text(call, "name") + text(call, "arguments"));
            message.withArrayProperty("tool_calls")
                    .addObject()
                    .put("id", text(call, "id"))
                    .putObject("function")
                    .put("name", text(call, "name"))
                    .set("arguments", call.hasNonNull("arguments") ? call.path("arguments") : Json.object());
        }
        boolean cut = template.source().get("truncated").flag(false);
        ObjectNode event = Json.object()
                .set("message", message)
                .put("done", true)
                .put("done_reason", cut ? "length" : "stop")
                .put("prompt_eval_count", input)
                .put("eval_count", cut ? cap : Math.min(output, cap));
        return (Json.string(event) + "\n").getBytes(UTF_8);
    }

    private static String text(JsonNode holder, String key) {
        return holder.hasNonNull(key) ? Json.text(holder.path(key)) : "";
    }
}
