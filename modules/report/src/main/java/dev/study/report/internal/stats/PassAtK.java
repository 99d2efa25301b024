package dev.study.report.internal.stats;

import java.util.List;
import java.util.stream.IntStream;

/** The unbiased chances that any, and that all, of k tries at a scenario pass. */
public record PassAtK(int k, double passAny, double passAll) {
    /** A row for each k up to {@code tries}, from how many of its tries each scenario passed. */
    public static List<PassAtK> of(int tries, int[] passes) {
        int[] withPasses = new int[tries + 1];
        int[] withMisses = new int[tries + 1];
        for (int passed : passes) {
            withPasses[passed]++;
            withMisses[tries - passed]++;
        }
        double[] allPass = allAmong(withPasses);
        double[] allMiss = allAmong(withMisses);
        int scenarios = passes.length;
        return IntStream.rangeClosed(1, tries)
                .mapToObj(k -> {
                    double all = allPass[k] / scenarios;
                    return new PassAtK(k, k == 1 ? all : (scenarios - allMiss[k]) / scenarios, all);
                })
                .toList();
    }

    /**
     * For each k, the sum over scenarios of C(c, k) / C(n, k), where {@code scenarios[c]} of them have c of the n tries.
     * Each ratio follows from the one before, so nothing overflows, and the work is at most one step for each trial.
     */
    private static double[] allAmong(int[] scenarios) {
        int tries = scenarios.length - 1;
        double[] sums = new double[tries + 1];
        for (int c = 1; c <= tries; c++) {
            double chance = scenarios[c];
            for (int k = 1; k <= c && chance > 0; k++) {
                chance = chance * (c - k + 1) / (tries - k + 1);
                sums[k] += chance;
            }
        }
        return sums;
    }
}
