package dev.study.report.internal.stats;

import org.apache.commons.statistics.distribution.BinomialDistribution;
import org.apache.commons.statistics.distribution.NormalDistribution;
import org.apache.commons.statistics.distribution.TDistribution;

/**
 * Inference from one difference for each unit. It is Student's t with two imagined units, at +1 and -1: without them,
 * a few scenarios that happen to agree give an interval that is far too narrow.
 */
final class Paired {
    private static final NormalDistribution NORMAL = NormalDistribution.of(0, 1);
    private static final double POWER = 0.8;

    private final Sample differences;
    private final double centre;
    private final double error;
    private final TDistribution t;

    Paired(Sample differences) {
        this.differences = differences;
        double count = differences.effectiveCount() + 2;
        this.centre = differences.effectiveCount() * differences.mean() / count;
        double squares = differences.squaresAround(centre) + 2 * (1 + centre * centre);
        this.error = Math.sqrt(squares / (count * (count - 1)));
        this.t = TDistribution.of(count - 1);
    }

    double mean() {
        return differences.mean();
    }

    Range interval() {
        double half = t.inverseSurvivalProbability(Contrast.LEVEL / 2) * error;
        return new Range(Math.max(-1, centre - half), Math.min(1, centre + half));
    }

    /** Two-sided. */
    double p() {
        return differences.onlySigns()
                ? mcNemar(differences.count(1), differences.count(-1))
                : 2 * t.survivalProbability(Math.abs(centre) / error);
    }

    private static double mcNemar(int wins, int losses) {
        if (Math.abs(wins - losses) <= 1) {
            return 1;
        }
        return 2 * BinomialDistribution.of(wins + losses, 0.5).cumulativeProbability(Math.min(wins, losses));
    }

    /** How many times as much data would show a gap of this size, four times in five, at {@code level}. */
    double growthToShow(double level) {
        double z = NORMAL.inverseSurvivalProbability(level / 2) + NORMAL.inverseCumulativeProbability(POWER);
        double gap = Math.abs(mean());
        double variance = differences.squaresAround(mean()) / differences.effectiveCount();
        // The n at which n * gap = z * sqrt(n * variance + the imagined units' squares).
        double linear = z * z * variance;
        double constant = z * z * 2 * (1 + gap * gap);
        double units = (linear + Math.sqrt(linear * linear + 4 * gap * gap * constant)) / (2 * gap * gap);
        // An exact test moves in whole units, which costs about one discordant pair.
        return (differences.onlySigns() ? units + 1 / gap : units) / differences.effectiveCount();
    }
}
