package dev.study.core.internal.storage;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.study.core.Exchange;
import dev.study.core.Failure;
import dev.study.core.Role;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An {@link Exchange} as its journal row holds it. A row of format 1 is one with nothing compressed or copied. */
public record StoredExchange(
        int ticket,
        @Nullable String goal,
        Role role,
        String provider,
        String route,
        Bytes request,
        @Nullable Integer status,
        Map<String, String> headers,
        Bytes reply,
        List<Integer> chunks,
        @Nullable Failure failure) {

    public StoredExchange {
        requireNonNull(role, "it has no role");
        requireNonNull(route, "it has no route");
        requireNonNull(request, "it has no request");
        requireNonNull(headers, "it has no headers");
        requireNonNull(reply, "it has no reply");
        requireNonNull(chunks, "it has no chunks");
    }

    /**
     * A body's own bytes, in one of three forms, and what it repeats of earlier requests.
     *
     * @param size how many bytes {@code gzip} unpacks to
     * @param copies in the order of their places
     */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record Bytes(
            @Nullable String text,
            @Nullable String base64,
            byte @Nullable [] gzip,
            @Nullable Long size,
            @Nullable List<Copy> copies) {
        public Bytes {
            if (text == null && base64 == null && (gzip == null || size == null)) {
                throw new IllegalArgumentException("a body has no bytes");
            }
        }

        static Bytes ofText(String text, @Nullable List<Copy> copies) {
            return new Bytes(text, null, null, null, copies);
        }
    }

    /** Before the own byte {@code at} stand {@code length} bytes of the request {@code ticket}, starting at {@code from}. */
    public record Copy(int at, int ticket, int from, int length) {}
}
