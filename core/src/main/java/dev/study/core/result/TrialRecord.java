package dev.study.core.result;

import dev.study.core.Attempt;
import dev.study.core.Evidence;
import dev.study.core.Exchange;
import dev.study.core.Scenario;
import dev.study.core.TrialId;
import java.util.List;
import java.util.function.Supplier;

/**
 * One trial of a result.
 *
 * @param evidence that of the start which supplied the attempt; {@code r1-s1-a1/evidence#1} cites the first
 * @param calls those of every start, each once: a reply that a resumed trial was fed again is left out
 * @param exchanges reads the recorded exchanges of the start which supplied the attempt, in the order they were asked
 */
public record TrialRecord(
        TrialId id,
        String arm,
        Scenario scenario,
        Attempt attempt,
        List<Evidence> evidence,
        List<Call> calls,
        Supplier<List<Exchange>> exchanges) {}
