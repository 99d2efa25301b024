package dev.study.report.internal.stats;

import java.util.Arrays;

/**
 * A sum for each independent unit: a scenario, or a cluster of them. A unit weighs as many judgments as it holds.
 *
 * <p>The arrays are shared, not copied, and nobody changes them afterwards.
 */
public final class WeightedSample {
    /** Sums of fractional scores can differ by this much through rounding alone. */
    private static final double ROUNDING = 1e-12;

    private final double[] sizes;
    private final double[] sums;
    private final double total;
    private final double mean;
    private final double effectiveCount;

    public WeightedSample(double[] sizes, double[] sums) {
        if (sizes.length == 0 || sizes.length != sums.length) {
            throw new IllegalArgumentException("a sample needs at least one unit, and a sum for each");
        }
        this.sizes = sizes;
        this.sums = sums;
        double size = 0;
        double squares = 0;
        double sum = 0;
        for (int i = 0; i < sizes.length; i++) {
            size += sizes[i];
            squares += sizes[i] * sizes[i];
            sum += sums[i];
        }
        this.total = size;
        this.mean = sum / size;
        this.effectiveCount = size * size / squares;
    }

    public double mean() {
        return mean;
    }

    /** The same units, with every judgment achieved or with none. */
    public WeightedSample uniform(boolean achieved) {
        return new WeightedSample(sizes, achieved ? sizes : new double[sizes.length]);
    }

    public int units() {
        return sizes.length;
    }

    /** The weight of all the units. */
    double total() {
        return total;
    }

    /** How many units of equal weight would tell as much. */
    public double effectiveCount() {
        return effectiveCount;
    }

    /** The weighted sum of squares around {@code centre}. With equal weights it is the plain one. */
    double squaresAround(double centre) {
        double squares = 0;
        for (int i = 0; i < sizes.length; i++) {
            double deviation = sums[i] - centre * sizes[i];
            squares += deviation * deviation;
        }
        double scale = effectiveCount / total;
        return squares * scale * scale;
    }

    /** This sample with a change to each unit's sum. */
    WeightedSample plus(double[] changes) {
        double[] changed = new double[sums.length];
        Arrays.setAll(changed, i -> sums[i] + changes[i]);
        return new WeightedSample(sizes, changed);
    }

    /** This sample less another over the same units. */
    WeightedSample minus(WeightedSample other) {
        double[] differences = new double[sums.length];
        Arrays.setAll(
                differences,
                i -> Math.abs(sums[i] - other.sums[i]) < ROUNDING * sizes[i] ? 0 : sums[i] - other.sums[i]);
        return new WeightedSample(sizes, differences);
    }

    /** The largest of the units' means, without its sign, or 1 when all are 0. */
    double reach() {
        double largest = 0;
        for (int i = 0; i < sums.length; i++) {
            largest = Math.max(largest, Math.abs(sums[i]) / sizes[i]);
        }
        return largest == 0 ? 1 : largest;
    }

    WeightedSample dividedBy(double divisor) {
        return divisor == 1
                ? this
                : new WeightedSample(
                        sizes, Arrays.stream(sums).map(sum -> sum / divisor).toArray());
    }

    /** Whether the units weigh the same, and the mean of each is -1, 0 or 1. */
    boolean onlySigns() {
        for (int i = 0; i < sizes.length; i++) {
            if (sizes[i] != sizes[0]
                    || (sums[i] != 0 && Math.abs(Math.abs(sums[i]) - sizes[i]) > ROUNDING * sizes[i])) {
                return false;
            }
        }
        return true;
    }

    /** How many units have this sign. */
    int count(int sign) {
        int count = 0;
        for (double sum : sums) {
            if (sum * sign > 0) {
                count++;
            }
        }
        return count;
    }
}
