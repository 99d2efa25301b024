package dev.study.models.internal.wire;

import dev.study.core.internal.io.Json;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** The most tokens that a server's chat template adds to a prompt. */
final class TemplateAllowance {
    private static final int PER_REQUEST = 256;
    private static final int PER_MESSAGE = 32;
    private static final int TOOL_PREAMBLE = 640;
    private static final int PER_TOOL = 64;

    private TemplateAllowance() {}

    static long of(JsonNode body) {
        JsonNode tools = body.path("tools");
        return of(body.path("messages").size() + body.path("input").size(), tools.size())
                + (tools.isEmpty() ? 0 : reEscaping(body));
    }

    static long of(long messages, long tools) {
        return PER_REQUEST + PER_MESSAGE * messages + (tools == 0 ? 0 : TOOL_PREAMBLE + PER_TOOL * tools);
    }

    /** Templates print tools and their calls as JSON again, with each of these characters as a six-byte escape. */
    private static long reEscaping(JsonNode body) {
        Stream<JsonNode> calls = body.path("messages").valueStream().map(message -> message.path("tool_calls"));
        return 5
                * Stream.concat(Stream.of(body.path("tools")), calls)
                        .filter(part -> !part.isEmpty())
                        .flatMapToInt(part -> Json.string(part).chars())
                        .filter(c -> c == '<' || c == '>' || c == '&' || c == 0x2028 || c == 0x2029)
                        .count();
    }
}
