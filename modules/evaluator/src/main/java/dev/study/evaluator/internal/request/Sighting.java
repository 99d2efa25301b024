package dev.study.evaluator.internal.request;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.study.evaluator.internal.rules.Fact.Purpose;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * What a channel saw, before it is stored as a fact.
 *
 * @param content has {@link #UNMET} when the delivery did not see the action through
 * @param voided the delivery's own files that the action changed
 * @param effectKnown false when the action may or may not have changed something
 */
public record Sighting(
        Purpose purpose, ObjectNode content, JsonNode conditions, List<String> voided, boolean effectKnown) {
    public static final String UNMET = "unmet";

    public static Sighting of(ObjectNode content, JsonNode conditions) {
        return new Sighting(Purpose.DELIVERY, content, conditions, List.of(), true);
    }

    public Sighting as(Purpose other) {
        return new Sighting(other, content, conditions, voided, effectKnown);
    }

    public Sighting voidedBy(List<String> changed) {
        return changed.isEmpty() ? this : new Sighting(Purpose.SETUP, content, conditions, changed, effectKnown);
    }

    public Sighting withEffectUnknown() {
        return new Sighting(purpose, content, conditions, voided, false);
    }

    /** Puts bytes in as text. Those that are not UTF-8 are also kept whole, in Base64. */
    public static void putText(ObjectNode content, String key, byte[] bytes) {
        String text = new String(bytes, UTF_8);
        content.put(key, text);
        if (!Arrays.equals(text.getBytes(UTF_8), bytes)) {
            content.put(key + "Base64", Base64.getEncoder().encodeToString(bytes));
        }
    }
}
