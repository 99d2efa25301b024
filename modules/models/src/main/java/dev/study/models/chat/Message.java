package dev.study.models.chat;

import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.NullNode;

/** One turn of a conversation, in no wire's form. */
public sealed interface Message {
    /** A picture. {@code mediaType} is such as {@code image/png}. */
    record Image(String mediaType, byte[] bytes) {}

    record User(String text, List<Image> images) implements Message {
        public User(String text) {
            this(text, List.of());
        }
    }

    /** A model's turn. {@code reasoning} is that of {@link Reply#reasoning()}, and belongs to just this text and these calls. */
    record Assistant(String text, List<ToolCall> calls, JsonNode reasoning) implements Message {
        public Assistant(String text, List<ToolCall> calls) {
            this(text, calls, NullNode.getInstance());
        }
    }

    record ToolResult(ToolCall call, String text, boolean failed) implements Message {}
}
