package dev.study.models.internal.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.sun.net.httpserver.HttpExchange;
import dev.study.core.Cause;
import dev.study.core.Failure;
import dev.study.core.FailureException;
import dev.study.core.Role;
import dev.study.core.Stop;
import dev.study.core.internal.io.Json;
import dev.study.models.internal.wire.RequestFields;
import dev.study.spi.internal.Text;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.zip.GZIPInputStream;
import java.util.zip.InflaterInputStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Reads a client's request to the gateway, and normalises it so that Study and the provider cannot understand it
 * differently.
 */
final class GatewayRequestReader {
    private static final long LARGEST = 512L << 20;

    private GatewayRequestReader() {}

    /**
     * The bytes that a client sent, up to one more than {@code most}; none when it hung up before their end. The rest
     * is read and dropped, because a client that is answered while it still sends sees a broken connection, and retries.
     */
    static Optional<byte[]> receive(HttpExchange http, long most) {
        try {
            InputStream body = http.getRequestBody();
            byte[] bytes = body.readNBytes(limit(most) + 1);
            byte[] rest = new byte[8192];
            long dropped = 0;
            for (int size = 0; size >= 0 && dropped < LARGEST; size = body.read(rest)) {
                dropped += size;
            }
            return Optional.of(bytes);
        } catch (IOException hungUp) {
            return Optional.empty();
        }
    }

    /** The request's body. Throws {@link FailureException} for a bad one. */
    static ObjectNode parse(HttpExchange http, byte[] sent, long most) {
        String encoding = requireNonNullElse(http.getRequestHeaders().getFirst("content-encoding"), "identity")
                .strip()
                .toLowerCase(Locale.ROOT);
        if (Json.parseOrMissing(text(sent, encoding, limit(most))) instanceof ObjectNode body) {
            return folded(body);
        }
        throw new FailureException(Cause.CRASH, "the program sent a request that is not a JSON object");
    }

    private static String text(byte[] sent, String encoding, int limit) {
        within(limit, sent);
        if (encoding.equals("identity")) {
            return new String(sent, UTF_8);
        }
        try (InputStream body = decoded(new ByteArrayInputStream(sent), encoding)) {
            return new String(within(limit, body.readNBytes(limit + 1)), UTF_8);
        } catch (IOException e) {
            throw new FailureException(
                    Cause.CRASH, "the program sent a request that is not the " + encoding + " it claims to be");
        }
    }

    private static int limit(long most) {
        return (int) Math.min(most, LARGEST);
    }

    private static byte[] within(int limit, byte[] bytes) {
        if (bytes.length > limit) {
            String message =
                    "Request bytes: the request is larger than the limit of " + limit + " (bounds.request.bytes)";
            throw new FailureException(new Failure(
                    Cause.CAPACITY, Role.AGENT, message, Stop.of("scope", "Request bytes", (long) limit, limit + 1L)));
        }
        return bytes;
    }

    private static InputStream decoded(InputStream body, String encoding) throws IOException {
        return switch (encoding) {
            case "gzip", "x-gzip" -> new GZIPInputStream(body);
            case "deflate" -> new InflaterInputStream(body);
            default ->
                throw new FailureException(
                        Cause.INFRASTRUCTURE,
                        "the gateway cannot read a request compressed with " + Text.quote(encoding)
                                + ": use gzip or none");
        };
    }

    private static ObjectNode folded(ObjectNode body) {
        ObjectNode folded = Json.object();
        for (Map.Entry<String, JsonNode> member : body.properties()) {
            String key = RequestFields.GUARDED.stream()
                    .filter(member.getKey()::equalsIgnoreCase)
                    .findFirst()
                    .orElse(member.getKey());
            if (folded.path(key) instanceof ObjectNode earlier && member.getValue() instanceof ObjectNode later) {
                earlier.setAll(later);
            } else {
                folded.set(key, member.getValue());
            }
        }
        return folded;
    }
}
