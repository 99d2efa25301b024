package dev.study.report;

import java.util.List;

/**
 * The whole score on the scenarios that have one value in a column.
 *
 * @param value empty for the rows that have none
 * @param comparisons adjusted over all the slices of the report
 */
public record Slice(String column, String value, int scenarios, List<Score> scores, List<Comparison> comparisons) {}
