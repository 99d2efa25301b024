package dev.study.core;

import tools.jackson.databind.JsonNode;

/** One thing asked of an arm. */
public record Goal(String id, JsonNode input) {}
