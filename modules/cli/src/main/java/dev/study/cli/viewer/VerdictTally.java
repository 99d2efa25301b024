package dev.study.cli.viewer;

import dev.study.grading.Verdict;
import java.util.EnumMap;
import java.util.Map;

/** Some verdicts, counted, with the least and the most that they can come to as a share. */
final class VerdictTally {
    /** Sums of the same scores in another order differ by less. */
    private static final double ROUNDING = 1e-9;

    private final Map<Verdict, Integer> counts = new EnumMap<>(Verdict.class);
    private int total;
    private double earned;

    /** {@code share} is how far up its scale a measured score is. */
    void add(Verdict verdict, double share) {
        counts.merge(verdict, 1, Integer::sum);
        total++;
        earned += verdict == Verdict.ACHIEVED ? 1 : verdict == Verdict.MEASURED ? share : 0;
    }

    Map<Verdict, Integer> counts() {
        return counts;
    }

    boolean isEmpty() {
        return total == 0;
    }

    double least() {
        return earned / total;
    }

    double most() {
        return (earned + counts.getOrDefault(Verdict.UNKNOWN, 0)) / total;
    }

    /** Whether the other is ahead whatever the unknowns turn out to be. */
    boolean behind(VerdictTally other) {
        return !isEmpty() && !other.isEmpty() && most() + ROUNDING < other.least();
    }
}
