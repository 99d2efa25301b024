package dev.study.models.chat;

import tools.jackson.databind.JsonNode;

/** A model's request to run a tool. Arguments that were not JSON stand as the text that the model wrote. */
public record ToolCall(String id, String name, JsonNode arguments) {}
