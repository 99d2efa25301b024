package dev.study.report;

import org.jspecify.annotations.Nullable;

/**
 * How many of some cases were of one kind.
 *
 * @param interval null when there were no cases
 */
public record Rate(int count, int of, @Nullable Interval interval) {}
