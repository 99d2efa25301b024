package dev.study.report.internal.stats;

import org.apache.commons.statistics.distribution.NormalDistribution;

/**
 * One arm's scores at both extremes: with every unknown as 0, and with every unknown as 1.
 *
 * @param rescaled whether they are mean scores, whose differences are judged against the largest one seen
 * @param level how often its interval, or a comparison with it, may be wrong
 */
public record ScoreBounds(WeightedSample low, WeightedSample high, boolean rescaled, double level) {
    private static final NormalDistribution NORMAL = NormalDistribution.of(0, 1);

    public ScoreBounds(WeightedSample low, WeightedSample high, boolean rescaled) {
        this(low, high, rescaled, ArmDifference.LEVEL);
    }

    public ScoreBounds(WeightedSample low, WeightedSample high) {
        this(low, high, false);
    }

    /** The interval, from the low end for the low reading to the high end for the high one. */
    public NumericRange interval() {
        return new NumericRange(
                wilson(low, low.mean(), 0, level).low(),
                wilson(high, high.mean(), 0, level).high());
    }

    /** Whether every judgment is unknown. */
    public boolean blank() {
        return low.mean() == 0 && high.mean() == 1;
    }

    /**
     * Wilson's interval, at a size that allows for how much the units differ. Two imagined yes/no units keep a small
     * sample that happens to be uniform from seeming certain. {@code doubt} is further variance, as a multiple of p(1 - p).
     */
    static NumericRange wilson(WeightedSample sample, double p, double doubt, double level) {
        double z = NORMAL.inverseSurvivalProbability(level / 2);
        double q = p * (1 - p);
        double n = sample.effectiveCount();
        double dispersion = q <= 0 ? 1 : (sample.squaresAround(p) + 2 * q) / ((n + 2) * q);
        double pull = z * z * dispersion / n + z * z * doubt;
        double centre = (p + pull / 2) / (1 + pull);
        double half = Math.sqrt(pull * q + pull * pull / 4) / (1 + pull);
        return new NumericRange(p == 0 ? 0 : Math.max(0, centre - half), p == 1 ? 1 : Math.min(1, centre + half));
    }
}
