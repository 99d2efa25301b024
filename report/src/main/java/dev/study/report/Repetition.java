package dev.study.report;

/** The chances that any, and that all, of {@code k} tries at a scenario achieve every criterion. Unknowns are misses. */
public record Repetition(String arm, int k, double passAny, double passAll) {}
