package dev.study.core;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One request to a model and what came back, byte for byte.
 *
 * @param ticket the admission that paid for it, which is also its ordinal among the requests of its trial's start. A
 *     {@code metadata} exchange has none, and so 0
 * @param route the path on the provider, such as {@code /chat/completions}
 * @param status the HTTP status; 0 when no reply began, and null when no connection was made
 * @param chunks the lengths of the pieces in which the reply arrived
 * @param failure why the reply is not whole; {@code reply} then holds the bytes seen so far
 */
public record Exchange(
        int ticket,
        @Nullable String goal,
        Role role,
        String provider,
        String route,
        Body request,
        @Nullable Integer status,
        Map<String, String> headers,
        Body reply,
        List<Integer> chunks,
        @Nullable Failure failure) {

    public Exchange {
        requireNonNull(role, "it has no role");
        requireNonNull(route, "it has no route");
        requireNonNull(request, "it has no request");
        requireNonNull(headers, "it has no headers");
        requireNonNull(reply, "it has no reply");
        requireNonNull(chunks, "it has no chunks");
    }

    /** This exchange under another provider's name. */
    public Exchange from(String name) {
        return new Exchange(ticket, goal, role, name, route, request, status, headers, reply, chunks, failure);
    }

    /** Bytes, stored as text when they are UTF-8 so that the journal can be read and searched. */
    public record Body(@Nullable String text, @Nullable String base64) {
        public static Body of(byte[] bytes) {
            String text = new String(bytes, UTF_8);
            // Whatever is not UTF-8 is read as this character.
            return text.indexOf('\uFFFD') < 0 || Arrays.equals(text.getBytes(UTF_8), bytes)
                    ? new Body(text, null)
                    : new Body(null, Base64.getEncoder().encodeToString(bytes));
        }

        public byte[] bytes() {
            return text != null ? text.getBytes(UTF_8) : Base64.getDecoder().decode(requireNonNull(base64));
        }
    }
}
