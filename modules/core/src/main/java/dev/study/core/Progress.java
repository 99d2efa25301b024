package dev.study.core;

import java.math.BigDecimal;
import java.util.List;

/**
 * How far a series has come.
 *
 * @param earlier of the {@code done} trials, those that were done before this run began or were reused
 * @param usd what the meter has counted; 0 where there are no prices
 * @param elapsed milliseconds of this run
 * @param inFlight requests that have been admitted and have not ended
 * @param waitingFor the models whose requests are being held, as for an outage
 */
public record Progress(
        int done,
        int earlier,
        int total,
        int failures,
        long calls,
        long tokens,
        BigDecimal usd,
        long elapsed,
        int inFlight,
        List<String> waitingFor) {
    public Progress(
            int done, int earlier, int total, int failures, long calls, long tokens, BigDecimal usd, long elapsed) {
        this(done, earlier, total, failures, calls, tokens, usd, elapsed, 0, List.of());
    }
}
