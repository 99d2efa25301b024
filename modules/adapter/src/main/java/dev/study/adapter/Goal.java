package dev.study.adapter;

import org.jspecify.annotations.Nullable;

/** One thing asked of an adapter. {@code input} is any JSON. */
public record Goal(String id, @Nullable Object input) {
    /** The input of a goal that is text. */
    public String text() {
        if (input instanceof String text) {
            return text;
        }
        throw new IllegalStateException("the input of goal " + id + " is not text");
    }
}
