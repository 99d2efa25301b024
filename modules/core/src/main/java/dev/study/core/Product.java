package dev.study.core;

import tools.jackson.databind.JsonNode;

/** An arm's output for a goal. A partial product was cut short by the goal's failure. */
public record Product(JsonNode value, boolean partial) {}
