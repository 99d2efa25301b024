package dev.study.spi;

import tools.jackson.databind.JsonNode;

/**
 * What an arm answered, and what it is judged against.
 *
 * @param text the output as text, after any {@code extract} or {@code pointer}
 * @param json the same as JSON, or a missing node if it is not JSON
 * @param input what the arm was asked
 * @param row the dataset's row. A table's cells are text, under names in lower case
 * @param assertion the assertion as it was declared, with the row's fields filled in
 */
public record TrialOutput(String text, JsonNode json, JsonNode input, JsonNode row, JsonNode assertion) {}
