package dev.study.report.internal;

import dev.study.grading.Scale;
import dev.study.report.internal.stats.ArmDifference;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.function.DoublePredicate;
import org.jspecify.annotations.Nullable;

/** Formats numbers for people to read. Rounding never turns some into none, or nearly all into all. */
public final class NumberText {
    private NumberText() {}

    static String count(long count) {
        return String.format(Locale.ROOT, "%,d", count);
    }

    static String percent(double share) {
        return hundredths(share) + "%";
    }

    /** One figure where the ends are the same. */
    static String percents(double low, double high) {
        return low == high ? percent(low) : percent(low) + " to " + percent(high);
    }

    /** A difference between shares in percentage points, with its sign. */
    static String points(double difference) {
        return difference == 0 ? "0" : (difference > 0 ? "+" : "-") + hundredths(Math.abs(difference));
    }

    static String points(double low, double high) {
        return low == high ? points(low) : points(low) + " to " + points(high);
    }

    /** A score or a range of scores: in percent, or in the units of a scale. */
    static String scores(@Nullable Scale scale, double low, double high) {
        if (scale == null) {
            return percents(low, high);
        }
        return low == high ? units(scale, low) : units(scale, low) + " to " + units(scale, high);
    }

    /** A difference or a range of them, with signs: in percentage points, or in the units of a scale. */
    static String gaps(@Nullable Scale scale, double low, double high) {
        if (scale == null) {
            return points(low, high);
        }
        return (low > 0 ? "+" : "")
                + units(scale, low)
                + (low == high ? "" : " to " + (high > 0 ? "+" : "") + units(scale, high));
    }

    /** To about a thousandth of the scale, or to as many more decimals as tell it from 0 and from the scale's ends. */
    static String units(Scale scale, double value) {
        BigDecimal exact = BigDecimal.valueOf(value);
        DoublePredicate special = figure -> figure == 0 || figure == scale.low() || figure == scale.high();
        int decimals = Math.max(0, (int) Math.round(3 - Math.log10(scale.width())));
        while (decimals < 12
                && !special.test(value)
                && special.test(exact.setScale(decimals, RoundingMode.HALF_UP).doubleValue())) {
            decimals++;
        }
        return value == 0 ? "0" : exact.setScale(decimals, RoundingMode.HALF_UP).toPlainString();
    }

    /** A share in hundredths, to one decimal or as many more as tell it from 0 and from 100. */
    static String hundredths(double share) {
        if (share == 0 || share == 1) {
            return share == 0 ? "0" : "100";
        }
        BigDecimal exact = BigDecimal.valueOf(share).movePointRight(2);
        for (int decimals = 1; decimals <= 6; decimals++) {
            BigDecimal rounded = exact.setScale(decimals, RoundingMode.HALF_UP);
            if (rounded.signum() > 0 && rounded.intValue() < 100) {
                return rounded.toPlainString();
            }
        }
        return share < 0.5 ? "0.000001" : "99.999999";
    }

    /** How sure an interval at this level is, such as 95% for null. It is rounded down. */
    public static String confidence(@Nullable Double level) {
        BigDecimal doubt = BigDecimal.valueOf(level == null ? ArmDifference.LEVEL : level)
                .round(new MathContext(12))
                .round(new MathContext(2, RoundingMode.UP));
        return BigDecimal.ONE
                        .subtract(doubt)
                        .movePointRight(2)
                        .stripTrailingZeros()
                        .toPlainString() + "%";
    }

    /** Two digits, and on the same side of the level as the exact value. */
    static String p(double p) {
        if (p < 0.001) {
            return "<0.001";
        }
        RoundingMode mode = p < ArmDifference.LEVEL && p > 0.049 ? RoundingMode.DOWN : RoundingMode.HALF_UP;
        return BigDecimal.valueOf(p)
                .round(new MathContext(2, mode))
                .stripTrailingZeros()
                .toPlainString();
    }

    /** To the cent, or to two digits below ten cents. */
    static String dollars(BigDecimal usd) {
        if (usd.signum() == 0) {
            return "$0";
        }
        int decimals =
                Math.max(2, usd.round(new MathContext(2)).stripTrailingZeros().scale());
        return String.format(Locale.ROOT, "$%,." + decimals + "f", usd);
    }

    static String duration(double millis) {
        if (millis < 1) {
            return "<1 ms";
        }
        return millis < 999.5 ? Math.round(millis) + " ms" : decimal(millis / 1000) + " s";
    }

    static String decimal(double value) {
        return String.format(Locale.ROOT, "%,.1f", value);
    }
}
