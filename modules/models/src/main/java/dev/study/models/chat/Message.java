package dev.study.models.chat;

import java.util.List;

/** One turn of a conversation, in no wire's form. */
public sealed interface Message {
    /** A picture. {@code mediaType} is such as {@code image/png}. */
    record Image(String mediaType, byte[] bytes) {}

    record User(String text, List<Image> images) implements Message {
        public User(String text) {
            this(text, List.of());
        }
    }

    record Assistant(String text, List<ToolCall> calls) implements Message {}

    record ToolResult(ToolCall call, String text, boolean failed) implements Message {}
}
