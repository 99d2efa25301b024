package dev.study.grading.internal.label;

import java.util.List;
import tools.jackson.databind.JsonNode;

/**
 * Labels that are added together.
 *
 * @param about where they came from, as {@code grading.json} keeps it
 */
public record LabelBatch(JsonNode about, List<Label> labels) {}
