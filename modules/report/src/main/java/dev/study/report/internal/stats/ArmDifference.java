package dev.study.report.internal.stats;

import dev.study.core.result.Stages;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.OptionalLong;

/**
 * The difference between an arm's score and its baseline's, paired by unit, with the unknowns set against the arm and
 * for it.
 */
public final class ArmDifference {
    /** How often equal arms may get a winner. */
    public static final double LEVEL = 0.05;
    /** The part of it that the looks of a run share. */
    public static final double LEVEL_OF_LOOKS = 0.01;
    /** What is left for the end of such a run. */
    public static final double LEVEL_AFTER_LOOKS = 0.04;

    private final PairedDifferenceInference against;
    private final PairedDifferenceInference inFavour;
    private final NumericRange interval;
    private final double level;

    public ArmDifference(ScoreBounds baseline, ScoreBounds arm) {
        boolean rescaled = baseline.rescaled() || arm.rescaled();
        this.against = new PairedDifferenceInference(arm.low().minus(baseline.high()), rescaled);
        this.inFavour = new PairedDifferenceInference(arm.high().minus(baseline.low()), rescaled);
        this.level = Math.min(baseline.level(), arm.level());
        this.interval = new NumericRange(
                against.interval(level).low(), inFavour.interval(level).high());
    }

    /** The level of the look which ended a stage, or that of the end. */
    public static double levelAt(Stages stages, int stage) {
        if (stage < stages.looks()) {
            return stages.taken().get(stage).level();
        }
        return stages.looks() == 0 ? LEVEL : LEVEL_AFTER_LOOKS;
    }

    public double level() {
        return level;
    }

    /** The least and the most that the difference on these scenarios can be. */
    public NumericRange gap() {
        return new NumericRange(against.mean(), inFavour.mean());
    }

    public NumericRange interval() {
        return interval;
    }

    /** The units that the arm wins however the unknowns turn out. */
    public int wins() {
        return against.wins();
    }

    /** The units that it loses however they turn out. */
    public int losses() {
        return inFavour.losses();
    }

    /** Whether the arm may be behind, and lose on more units than chance explains among {@code pairs} comparisons. */
    public boolean losesTooOften(int pairs) {
        return against.mean() < 0 && against.losses() > against.wins() && against.signP() < level / pairs;
    }

    /** Two-sided, with every unknown set against the leading arm; 1 when neither is sure to lead. */
    public double p() {
        return gap().contains(0) ? 1 : nearest(0).p();
    }

    /** 1 when the arm is better, -1 when it is worse, and 0 when that is undecided. */
    public int winner(double adjustedP) {
        if (adjustedP >= level || interval.contains(0)) {
            return 0;
        }
        return interval.low() > 0 ? 1 : -1;
    }

    /** Whether the unknowns leave open which arm leads, or could make a winner among {@code pairs} comparisons. */
    public boolean turnsOnUnknowns(int pairs) {
        if (against.mean() == inFavour.mean()) {
            return false;
        }
        PairedDifferenceInference widest = against.mean() > 0 ? inFavour : against;
        return gap().contains(0)
                || (widest.p() < level / pairs && !widest.interval(level).contains(0));
    }

    /**
     * About how many scenarios in all would settle a gap of the size seen on {@code scenarios}, to two digits. Empty
     * when no gap was seen.
     */
    public OptionalLong scenariosToSettle(int scenarios, int pairs) {
        return scenariosToTell(0, scenarios, pairs);
    }

    /** The same, for telling the gap from {@code mark}. */
    public OptionalLong scenariosToTell(double mark, int scenarios, int pairs) {
        if (gap().contains(mark)) {
            return OptionalLong.empty();
        }
        double needed =
                Math.max(scenarios + 1.0, Math.ceil(scenarios * nearest(mark).growthToShow(level / pairs, mark)));
        // Sums of fractional scores can differ by rounding alone, which is no gap.
        if (!(needed < 1e15)) {
            return OptionalLong.empty();
        }
        return OptionalLong.of(BigDecimal.valueOf(needed)
                .round(new MathContext(2, RoundingMode.UP))
                .longValue());
    }

    private PairedDifferenceInference nearest(double mark) {
        return against.mean() > mark ? against : inFavour;
    }
}
