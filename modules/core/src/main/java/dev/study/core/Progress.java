package dev.study.core;

import java.math.BigDecimal;

/**
 * How far a series has come.
 *
 * @param earlier of the {@code done} trials, those that were done before this run began or were reused
 * @param usd what the meter has counted; 0 where there are no prices
 * @param elapsed milliseconds of this run
 */
public record Progress(
        int done, int earlier, int total, int failures, long calls, long tokens, BigDecimal usd, long elapsed) {}
