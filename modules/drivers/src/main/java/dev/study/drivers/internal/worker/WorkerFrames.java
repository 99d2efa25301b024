package dev.study.drivers.internal.worker;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.study.core.Cause;
import dev.study.core.Failure;
import dev.study.core.Role;
import dev.study.core.Stop;
import dev.study.core.internal.io.Json;
import dev.study.spi.internal.Text;
import java.math.BigDecimal;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Parses the JSON frames that a worker sends, and throws {@link WorkerProtocolException} at whatever the protocol does
 * not allow.
 */
final class WorkerFrames {
    static final int LARGEST = 16 << 20;
    private static final int MOST_VALUES = 500_000;
    private static final int LONGEST_NAME = 200;

    /** Only the user interrupts, and only Study reads its own limits. */
    private static final List<Cause> CAUSES =
            List.of(Cause.CAPACITY, Cause.DEADLINE, Cause.CONTENT, Cause.CRASH, Cause.INFRASTRUCTURE);

    private static final List<String> LAYERS = List.of("meter", "budget", "window");

    private WorkerFrames() {}

    static ObjectNode of(String type) {
        return Json.object().put("type", type);
    }

    static WorkerProtocolException oversized() {
        return new WorkerProtocolException("sent a frame of more than " + (LARGEST >> 20) + " MiB");
    }

    static JsonNode parse(byte[] line) {
        if (line.length > LARGEST) {
            throw oversized();
        }
        JsonNode frame;
        try {
            measure(line);
            frame = Json.parse(line);
        } catch (StreamConstraintsException e) {
            throw new WorkerProtocolException(
                    "sent a number of more than 1,000 digits, or a key of more than 50,000 characters");
        } catch (JacksonException notJson) {
            frame = MissingNode.getInstance();
        }
        if (!frame.path("type").isString()) {
            throw new WorkerProtocolException("printed " + Text.quote(new String(line, UTF_8))
                    + ", which is not a frame; stdout is for the protocol alone");
        }
        return frame;
    }

    /** Before the tree is made, which for small values takes many times their bytes. */
    private static void measure(byte[] line) {
        try (JsonParser parser = Json.MAPPER.createParser(line)) {
            int values = 0;
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                if (parser.streamReadContext().getNestingDepth() > Json.MAX_DEPTH + 1) {
                    throw new WorkerProtocolException("sent a value that nests more than " + Json.MAX_DEPTH + " deep");
                }
                if ((token.isScalarValue() || token.isStructStart()) && ++values > MOST_VALUES) {
                    throw new WorkerProtocolException("sent a frame of more than " + Text.count(MOST_VALUES, "value"));
                }
            }
        }
    }

    static long count(JsonNode frame, String key) {
        JsonNode value = frame.path(key);
        if (!value.isNumber()
                || !value.canConvertToLong()
                || !value.canConvertToExactIntegral()
                || value.longValue() < 0) {
            throw wrong(frame, key, "a whole number, 0 or more");
        }
        return value.longValue();
    }

    static @Nullable Long countOrUnknown(JsonNode frame, String key) {
        return frame.hasNonNull(key) ? count(frame, key) : null;
    }

    static String name(JsonNode frame, String key) {
        String name = frame.path(key).isString() ? frame.path(key).stringValue() : "";
        if (name.isEmpty() || name.length() > LONGEST_NAME) {
            throw wrong(frame, key, "text of 1 to " + LONGEST_NAME + " characters");
        }
        return name;
    }

    static Role role(JsonNode frame) {
        return oneOf(
                frame,
                "role",
                Stream.of(Role.values()).filter(role -> role != Role.USER).toList());
    }

    /** {@code role} stands unless the failure names one. */
    static Failure failure(JsonNode failure, Role role) {
        JsonNode stop = failure.path("stop");
        return new Failure(
                oneOf(failure, "cause", CAUSES),
                failure.hasNonNull("role") ? role(failure) : role,
                failure.hasNonNull("message")
                        ? Text.printable(Json.text(failure.path("message")))
                        : "no reason was given",
                failure.hasNonNull("stop")
                        ? new Stop(
                                oneOf(stop, "layer", LAYERS),
                                name(stop, "id"),
                                reading(stop, "max"),
                                reading(stop, "consumed"))
                        : null);
    }

    private static @Nullable BigDecimal reading(JsonNode stop, String key) {
        if (stop.hasNonNull(key) && !stop.path(key).isNumber()) {
            throw wrong(stop, key, "a number or null");
        }
        return stop.hasNonNull(key) ? stop.path(key).decimalValue() : null;
    }

    private static <T> T oneOf(JsonNode frame, String key, List<T> allowed) {
        return allowed.stream()
                .filter(word -> word.toString().equals(frame.path(key).asString("")))
                .findFirst()
                .orElseThrow(() -> wrong(frame, key, "one of " + allowed));
    }

    private static WorkerProtocolException wrong(JsonNode frame, String key, String expected) {
        String found = frame.has(key) ? Text.quote(Json.text(frame.path(key))) : "nothing";
        return new WorkerProtocolException("sent " + found + " for " + key + ", which must be " + expected);
    }
}
