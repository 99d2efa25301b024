package dev.study.report;

/**
 * An arm's place by its sure score.
 *
 * @param rank from 1; level arms share one
 * @param behind whether it is shown to be worse than the first of the ranking
 */
public record Rank(int rank, String arm, boolean behind) {}
