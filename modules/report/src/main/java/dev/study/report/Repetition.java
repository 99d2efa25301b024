package dev.study.report;

/**
 * The chances that any, and that all, of {@code k} tries at a scenario achieve every criterion.
 *
 * @param passAny with every unknown as a miss, as is {@code passAll}
 * @param passAnyUpper with every unknown as achieved, as is {@code passAllUpper}
 */
public record Repetition(String arm, int k, double passAny, double passAll, double passAnyUpper, double passAllUpper) {}
