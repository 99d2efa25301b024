package dev.study.core;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Something that happened in a trial. {@code goal} is null before the first goal and after the last. */
public record Evidence(String event, @Nullable String goal, JsonNode value) {
    public Evidence {
        requireNonNull(event, "it has no event");
    }
}
