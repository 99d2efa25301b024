package dev.study.evaluator.internal.rules;

import java.util.List;

/** A declared group of root obligations. */
public record ObligationGroup(String id, String label, List<String> rootIds) {}
