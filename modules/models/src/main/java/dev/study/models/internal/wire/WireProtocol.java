package dev.study.models.internal.wire;

import dev.study.core.internal.io.Json;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A family of HTTP protocols that model servers speak. */
public enum WireProtocol {
    OLLAMA,
    OPENAI,
    ANTHROPIC;

    public static final List<String> NAMES =
            Stream.of(values()).map(WireProtocol::toString).toList();

    private static final Pattern TOO_LONG =
            Pattern.compile("(?i)context[ _]length|context (window|size)|prompt is too long"
                    + "|exceed context limit" // Anthropic
                    + "|input token count.{0,20} exceeds the maximum" // Gemini
                    + "|maximum prompt length" // xAI
                    + "|reduce the length of the messages"); // Groq

    public static WireProtocol named(String name) {
        return valueOf(name.toUpperCase(Locale.ROOT));
    }

    /** The headers that every request needs, with the key if there is one. */
    public Map<String, String> headers(@Nullable String key) {
        Map<String, String> headers = new LinkedHashMap<>();
        headers.put("content-type", "application/json");
        if (this == ANTHROPIC) {
            headers.put("anthropic-version", "2023-06-01");
        }
        if (key != null) {
            headers.put(this == ANTHROPIC ? "x-api-key" : "authorization", this == ANTHROPIC ? key : "Bearer " + key);
        }
        return headers;
    }

    /** An error in the form that this wire's clients read. */
    public JsonNode error(String message) {
        ObjectNode error = Json.object();
        switch (this) {
            case OLLAMA -> error.put("error", message);
            case OPENAI ->
                error.putObject("error")
                        .put("message", message)
                        .put("type", "invalid_request_error")
                        .put("code", "study_refused");
            case ANTHROPIC ->
                error.put("type", "error")
                        .putObject("error")
                        .put("type", "invalid_request_error")
                        .put("message", message);
        }
        return error;
    }

    /** An error as the last event of a stream that has begun. */
    public String errorEvent(String message) {
        String json = Json.string(error(message));
        return switch (this) {
            case OLLAMA -> json + "\n";
            case OPENAI -> "\ndata: " + json + "\n\n";
            case ANTHROPIC -> "\nevent: error\ndata: " + json + "\n\n";
        };
    }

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

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
