package dev.study.report;

import dev.study.core.TrialId;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A counter for each arm. */
final class ArmCounts {
    private final List<String> arms;
    private final long[] counts;

    ArmCounts(List<String> arms) {
        this.arms = arms;
        this.counts = new long[arms.size()];
    }

    void add(TrialId trial) {
        counts[trial.arm() - 1]++;
    }

    long total() {
        return Arrays.stream(counts).sum();
    }

    /** In declared order, without the arms that have none. */
    Map<String, Long> byName() {
        Map<String, Long> named = new LinkedHashMap<>();
        for (int arm = 0; arm < counts.length; arm++) {
            if (counts[arm] > 0) {
                named.put(arms.get(arm), counts[arm]);
            }
        }
        return Collections.unmodifiableMap(named);
    }
}
