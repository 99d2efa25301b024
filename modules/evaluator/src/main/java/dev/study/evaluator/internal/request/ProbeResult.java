package dev.study.evaluator.internal.request;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.study.evaluator.internal.rules.RecordedFact.Purpose;
import dev.study.process.internal.services.StepTimeout;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * What a probe observed, before it is stored as a fact.
 *
 * @param content has {@link #UNMET} when the delivery did not see the action through
 * @param voided the delivery's own files that the action changed
 * @param effectKnown false when the action may or may not have changed something
 */
public record ProbeResult(
        Purpose purpose, ObjectNode content, JsonNode conditions, List<String> voided, boolean effectKnown) {
    public static final String UNMET = "unmet";

    /** Why it shows nothing of the delivery, for or against. It is then no evidence. */
    public static final String INCONCLUSIVE = "inconclusive";

    /** Set when the action ran out of time: {@code stated} or {@code default}, as its timeout was. */
    public static final String TIMED_OUT = "timedOut";

    /** The addresses that the sandbox kept a page from. What the page then lacks may be no fault of its own. */
    public static final String BLOCKED = "blocked";

    public static final String SCREENSHOT = "screenshotBase64";
    public static final String SERVICE_OUTPUT = "serviceOutput";

    public static ProbeResult of(ObjectNode content, JsonNode conditions) {
        return new ProbeResult(Purpose.DELIVERY, content, conditions, List.of(), true);
    }

    public ProbeResult as(Purpose other) {
        return new ProbeResult(other, content, conditions, voided, effectKnown);
    }

    public ProbeResult with(ObjectNode other) {
        return new ProbeResult(purpose, other, conditions, voided, effectKnown);
    }

    public ProbeResult voidedBy(List<String> changed) {
        return changed.isEmpty() ? this : new ProbeResult(Purpose.SETUP, content, conditions, changed, effectKnown);
    }

    public ProbeResult withEffectUnknown() {
        return new ProbeResult(purpose, content, conditions, voided, false);
    }

    public ProbeResult inconclusive(String why) {
        return with(content.put(INCONCLUSIVE, why)).as(Purpose.SETUP);
    }

    public static void putTimedOut(ObjectNode content, StepTimeout timeout) {
        content.put(TIMED_OUT, timeout.stated() ? "stated" : "default");
    }

    /** Puts bytes in as text. Those that are not UTF-8, or hold a zero, are also kept whole, in Base64. */
    public static void putText(ObjectNode content, String key, byte[] bytes) {
        String text = new String(bytes, UTF_8);
        content.put(key, text);
        if (text.indexOf(0) >= 0 || !Arrays.equals(text.getBytes(UTF_8), bytes)) {
            content.put(key + "Base64", Base64.getEncoder().encodeToString(bytes));
        }
    }
}
