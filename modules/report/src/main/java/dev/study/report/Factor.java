package dev.study.report;

import java.util.List;

/**
 * The effect of one key of a matrix, paired by scenario and averaged over the other keys.
 *
 * @param matrix the name of the arm that declares it
 * @param scores one for each value, whose name stands as the arm
 * @param comparisons adjusted over all the factors of the report
 */
public record Factor(String matrix, String factor, List<Score> scores, List<Comparison> comparisons) {}
