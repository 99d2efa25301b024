package dev.study.models.internal.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.study.core.internal.io.Json;
import java.util.function.UnaryOperator;
import tools.jackson.databind.JsonNode;

/**
 * A reply whose status is not 2xx.
 *
 * @param said the server's own words, without the JSON around them
 */
public record HttpErrorReply(int status, String body, String said, boolean promptTooLong) {
    /** {@code shorten} is applied to the server's words before they are judged. */
    public static HttpErrorReply read(int status, byte[] bytes, UnaryOperator<String> shorten) {
        String body = new String(bytes, UTF_8).strip();
        JsonNode json = Json.parseOrMissing(body);
        String said = shorten.apply(json.isMissingNode() ? body : WireErrors.errorText(json));
        return new HttpErrorReply(status, body, said, WireErrors.promptTooLong(status, said, json));
    }

    /** Whether the server rejected what its model wrote, such as a tool call that it could not read. */
    public boolean modelsMistake() {
        return Endings.modelsMistake(Json.parseOrMissing(body));
    }

    public String message() {
        return "HTTP %d%s: %s".formatted(status, status / 100 == 3 ? ", a redirect, which is refused" : "", said);
    }
}
