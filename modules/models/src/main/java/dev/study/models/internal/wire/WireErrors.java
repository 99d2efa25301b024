package dev.study.models.internal.wire;

import dev.study.core.internal.io.Json;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** Reads the errors of any wire, whose forms are much alike. */
public final class WireErrors {
    private static final Pattern TOO_LONG =
            Pattern.compile("(?i)context[ _]length|context (window|size)|prompt is too long"
                    + "|exceed context limit" // Anthropic
                    + "|input token count.{0,20} exceeds the maximum" // Gemini
                    + "|maximum prompt length" // xAI
                    + "|reduce the length of the messages"); // Groq

    private WireErrors() {}

    /** The words of an error in any wire's form, else the whole of it. */
    public static String errorText(JsonNode body) {
        JsonNode error = body.hasNonNull("error") ? body.path("error") : body;
        return Json.text(error.hasNonNull("message") ? error.path("message") : error);
    }

    /** Whether a refusal says that the prompt does not fit the model's context. */
    public static boolean promptTooLong(int status, String errorText, JsonNode body) {
        String code = WireJson.text(body.path("error").path("code"));
        return status / 100 == 4
                && status != 429
                && (TOO_LONG.matcher(errorText).find() || TOO_LONG.matcher(code).find());
    }
}
