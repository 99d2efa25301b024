package dev.study.core;

import java.util.List;

/**
 * What a run under {@code until} found on the scenarios that it had finished. It is a row of the journal.
 *
 * @param scenarios how many it saw
 * @param level of its tests, as 0.05 is of a 95% interval
 * @param settled the pairs that it settled
 * @param gates the gates that it settled
 * @param stopped the arms that ran no further
 */
public record Look(
        int scenarios, double level, List<SettledPair> settled, List<SettledGate> gates, List<String> stopped) {

    public Look {
        settled = List.copyOf(settled);
        gates = List.copyOf(gates);
        stopped = List.copyOf(stopped);
    }

    /** {@code verdict} is {@code better}, {@code worse} or {@code equivalent}, said of the arm. */
    public record SettledPair(String baseline, String arm, String verdict) {}

    /** {@code gate} is a position among the rubric's gates, from 1. */
    public record SettledGate(int gate, boolean passed) {}
}
