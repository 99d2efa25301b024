package dev.study.core;

import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Something that happened in a trial. {@code goal} is null before the first goal and after the last. */
public record Evidence(String event, @Nullable String goal, JsonNode value) {}
