package dev.study.models.internal.wire;

import dev.study.core.internal.io.Json;
import dev.study.spi.internal.Text;
import java.util.Locale;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/** Reads the word with which a server ends a reply. Servers borrow each other's, so all wires share one list. */
final class Endings {
    /** Some servers give no word, and their terminal event then speaks for itself. */
    private static final Set<String> ANSWERED = Set.of(
            "", "stop", "stop_sequence", "end_turn", "eos", "eos_token", "tool_calls", "tool_use", "function_call");

    private static final Set<String> CUT = Set.of(
            "length",
            "model_length",
            "max_tokens",
            "max_output_tokens",
            "model_context_window_exceeded",
            "continuation");

    private static final Set<String> WITHHELD = Set.of(
            "content_filter",
            "refusal",
            "safety",
            "recitation",
            "language",
            "blocklist",
            "prohibited_content",
            "spii",
            "model_armor",
            "escalation",
            "image_safety",
            "image_prohibited_content",
            "image_recitation");

    /** The server rejected what its model wrote. Some give these as the code of an error. */
    private static final Set<String> MODELS_MISTAKES = Set.of(
            "schema_enforcement_failed",
            "malformed_function_call",
            "unexpected_tool_call",
            "function_call_filter",
            "tool_use_failed",
            "json_validate_failed",
            "output_parse_failed");

    private static final Set<String> PAUSED = Set.of("pause_turn", "compaction");

    private Endings() {}

    /** A word that is not known fails the reply. Details may follow it after a colon. */
    static void read(JsonNode reason, ReplyBuilder reply) {
        String said = reason.isMissingNode() || reason.isNull() ? "" : Text.shorten(Json.text(reason), 200);
        String word = said.split(":", 2)[0].strip().toLowerCase(Locale.ROOT);
        if (CUT.contains(word)) {
            // A cap of 0 asks for no answer, and only warms a cache.
            reply.capped |= reply.cap > 0;
        } else if (WITHHELD.contains(word) || MODELS_MISTAKES.contains(word)) {
            reply.filtered = true;
        } else if (PAUSED.contains(word)) {
            reply.paused = true;
        } else if (!ANSWERED.contains(word)) {
            reply.error = "the provider reported an error: the reply ended with " + Text.quote(said);
        }
        reply.ending = said.isEmpty() ? reply.ending : said;
    }

    /** Whether an error says that the model wrote something which the server rejected. */
    static boolean modelsMistake(JsonNode body) {
        return MODELS_MISTAKES.contains(WireJson.text(body.path("error").path("code")));
    }
}
