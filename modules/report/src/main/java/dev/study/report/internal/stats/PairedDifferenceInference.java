package dev.study.report.internal.stats;

import org.apache.commons.statistics.distribution.BinomialDistribution;
import org.apache.commons.statistics.distribution.NormalDistribution;
import org.apache.commons.statistics.distribution.TDistribution;

/**
 * Inference from one difference for each unit. It is Student's t with two imagined units, at +1 and -1: without them,
 * a few scenarios that happen to agree give an interval that is far too narrow. Mean scores are first divided by
 * the largest difference seen, since those two units would swamp a small gap.
 */
final class PairedDifferenceInference {
    private static final NormalDistribution NORMAL = NormalDistribution.of(0, 1);
    private static final double POWER = 0.8;

    private record Quantile(double freedom, double level, double value) {}

    /** Finding one is a search, and all the pairs of a report ask for the same. */
    private static volatile Quantile last = new Quantile(0, 0, 0);

    // The differences are not kept: a study of many arms has a pair for every two of them.
    private final double mean;
    private final double reach;
    private final double units;
    private final double variance;
    private final boolean onlySigns;
    private final int wins;
    private final int losses;
    private final double centre;
    private final double error;
    private final TDistribution t;

    PairedDifferenceInference(WeightedSample raw, boolean rescaled) {
        this.mean = raw.mean();
        this.reach = rescaled ? raw.reach() : 1;
        WeightedSample differences = raw.dividedBy(reach);
        this.units = differences.effectiveCount();
        this.variance = differences.squaresAround(differences.mean()) / units;
        this.onlySigns = differences.onlySigns();
        this.wins = differences.count(1);
        this.losses = differences.count(-1);
        double count = units + 2;
        this.centre = units * differences.mean() / count;
        double squares = differences.squaresAround(centre) + 2 * (1 + centre * centre);
        this.error = Math.sqrt(squares / (count * (count - 1)));
        this.t = TDistribution.of(count - 1);
    }

    double mean() {
        return mean;
    }

    NumericRange interval(double level) {
        double half = quantile(t, level) * error;
        return new NumericRange(reach * Math.max(-1, centre - half), reach * Math.min(1, centre + half));
    }

    int wins() {
        return wins;
    }

    int losses() {
        return losses;
    }

    /** Two-sided, from the signs of the differences alone. */
    double signP() {
        return mcNemar(wins, losses);
    }

    private static double quantile(TDistribution t, double level) {
        Quantile known = last;
        if (known.freedom() != t.getDegreesOfFreedom() || known.level() != level) {
            known = new Quantile(t.getDegreesOfFreedom(), level, t.inverseSurvivalProbability(level / 2));
            last = known;
        }
        return known.value();
    }

    /** Two-sided. */
    double p() {
        return onlySigns ? mcNemar(wins, losses) : 2 * t.survivalProbability(Math.abs(centre) / error);
    }

    private static double mcNemar(int wins, int losses) {
        if (Math.abs(wins - losses) <= 1) {
            return 1;
        }
        return 2 * BinomialDistribution.of(wins + losses, 0.5).cumulativeProbability(Math.min(wins, losses));
    }

    /** How many times as much data would tell a gap of this size from {@code mark}, four times in five, at {@code level}. */
    double growthToShow(double level, double mark) {
        double z = NORMAL.inverseSurvivalProbability(level / 2) + NORMAL.inverseCumulativeProbability(POWER);
        double gap = Math.abs(mean - mark) / reach;
        // The n at which n * gap = z * sqrt(n * variance + the imagined units' squares).
        double linear = z * z * variance;
        double constant = z * z * 2 * (1 + gap * gap);
        double needed = (linear + Math.sqrt(linear * linear + 4 * gap * gap * constant)) / (2 * gap * gap);
        // An exact test moves in whole units, which costs about one discordant pair.
        return (onlySigns ? needed + 1 / gap : needed) / units;
    }
}
