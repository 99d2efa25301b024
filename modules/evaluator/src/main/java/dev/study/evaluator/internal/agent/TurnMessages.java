package dev.study.evaluator.internal.agent;

import dev.study.core.internal.io.Json;
import dev.study.evaluator.Turn;
import dev.study.models.internal.provider.ContextWindow;
import dev.study.spi.internal.Text;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/** Writes what a model is told in one turn, in pages that fit its window, and with nothing said twice. */
final class TurnMessages {
    private static final int CHARACTERS_FOR_A_SCREENSHOT = 3_000;

    /** Characters. At about three to a token, a page takes a tenth of a declared window. */
    private final int pageSize;

    /** The first fact that was shown with each set of conditions. */
    private final Map<JsonNode, String> firstUnder = new HashMap<>();

    TurnMessages(ContextWindow room) {
        pageSize = (int) Math.max(1_000, Math.min(24_000, room.forInput().orElse(1 << 20) * 3 / 10));
    }

    /** The index, with the text of each source and fact for as long as there is room, and a judge's first screenshots. */
    String opening(Turn turn, JudgeScreenshots screenshots) {
        var index = (ObjectNode) turn.index();
        long left = 3L * pageSize;
        int pictures = turn.phase().collects() ? 0 : pageSize / CHARACTERS_FOR_A_SCREENSHOT;
        for (String list : List.of("sources", "observations")) {
            for (JsonNode each : index.path(list)) {
                ObjectNode entry = ((ObjectNode) each).remove(List.of("contentPath", "contentDigest"));
                String name = entry.path(entry.has("ref") ? "ref" : "id").asString();
                TurnTools.Result read = TurnTools.read(turn, name);
                String text = read.text();
                if (read.screenshot().isPresent() && pictures-- > 0) {
                    screenshots.add(name, read.screenshot().get());
                }
                referToEarlierConditions(entry);
                if (text.length() > left) {
                    entry.put("unread", Text.count(text.length(), "character"));
                } else {
                    left -= text.length();
                    entry.set("content", entry.has("ref") ? Json.parse(text) : StringNode.valueOf(text));
                    removeWhatContentRepeats(entry);
                }
            }
        }
        return Json.string(index);
    }

    private void referToEarlierConditions(ObjectNode fact) {
        String alike = fact.has("conditions")
                ? firstUnder.putIfAbsent(
                        fact.path("conditions"), fact.path("ref").asString())
                : null;
        if (alike != null) {
            fact.put("conditions", "as " + alike);
        }
    }

    private static void removeWhatContentRepeats(ObjectNode fact) {
        if (fact.path("request") instanceof ObjectNode request) {
            request.properties()
                    .removeIf(member ->
                            member.getValue().equals(fact.path("content").path(member.getKey())));
        }
    }

    /** The reply to {@code observe}. A long content is the first page of what {@code read} gives. */
    String observed(String reply) {
        if (!(Json.parse(reply) instanceof ObjectNode fact) || !fact.has("content")) {
            return shortened(reply);
        }
        referToEarlierConditions(fact);
        String content = Json.string(fact.path("content"));
        return content.length() <= pageSize
                ? Json.string(fact)
                : Json.string(fact.without("content")) + "\n"
                        + page(fact.path("ref").asString(), content, 0);
    }

    /** A page of the source or fact that has this name. */
    String page(String name, String text, int offset) {
        int from = Math.max(0, Math.min(offset, text.length()));
        int to = Math.min(text.length(), from + pageSize);
        if (to == text.length()) {
            return text.substring(from);
        }
        to -= Character.isLowSurrogate(text.charAt(to)) ? 1 : 0;
        return text.substring(from, to) + "\n[Cut at " + to + " of " + text.length() + " characters. Read " + name
                + " on with offset " + to + ".]";
    }

    /** For a reply that cannot be read on. */
    String shortened(String text) {
        return Text.shorten(text, pageSize);
    }
}
