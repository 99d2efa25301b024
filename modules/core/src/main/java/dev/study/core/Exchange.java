package dev.study.core;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyOrder;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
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

    /** The bytes of a request or a reply. Long ones may be held compressed. In JSON it is {@code {text, base64}}. */
    @JsonPropertyOrder({"text", "base64"})
    public static final class Body {
        /** Gives the same bytes each time that it is opened. */
        public interface Content {
            InputStream open() throws IOException;
        }

        private final long size;
        private final Content content;

        /** From text, or else from bytes in Base64. */
        @JsonCreator
        public Body(@JsonProperty("text") @Nullable String text, @JsonProperty("base64") @Nullable String base64) {
            this(text != null ? text.getBytes(UTF_8) : Base64.getDecoder().decode(requireNonNull(base64)));
        }

        private Body(byte[] bytes) {
            this(bytes.length, () -> new ByteArrayInputStream(bytes));
        }

        private Body(long size, Content content) {
            this.size = size;
            this.content = content;
        }

        public static Body of(byte[] bytes) {
            return new Body(bytes.clone());
        }

        /** So many bytes, which are read only when they are asked for. */
        public static Body from(long size, Content content) {
            return new Body(size, content);
        }

        public long size() {
            return size;
        }

        /** Reads the bytes without holding them all. */
        public InputStream open() throws IOException {
            return content.open();
        }

        public byte[] bytes() {
            try (InputStream in = open()) {
                byte[] bytes = new byte[Math.toIntExact(size)];
                if (in.readNBytes(bytes, 0, bytes.length) < size || in.read() >= 0) {
                    throw new IOException("a body is not of its stated size");
                }
                return bytes;
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        /** Null unless the bytes are UTF-8. */
        @JsonProperty("text")
        public @Nullable String text() {
            byte[] bytes = bytes();
            String text = new String(bytes, UTF_8);
            // Whatever is not UTF-8 is read as this character.
            return text.indexOf('\uFFFD') < 0 || Arrays.equals(text.getBytes(UTF_8), bytes) ? text : null;
        }

        /** Null when the bytes are {@link #text}. */
        @JsonProperty("base64")
        public @Nullable String base64() {
            return text() != null ? null : Base64.getEncoder().encodeToString(bytes());
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Body body && size == body.size && Arrays.equals(bytes(), body.bytes());
        }

        @Override
        public int hashCode() {
            return Long.hashCode(size);
        }

        @Override
        public String toString() {
            return new String(bytes(), UTF_8);
        }
    }
}
