package dev.study.evaluator.internal.admission;

/** Evidence that a reviewer asked for, as {@code need:N}. No later proposal may pass without answering it. */
public record RequestedEvidence(String ref, String sourceId, String expectation, String missingEvidence) {}
