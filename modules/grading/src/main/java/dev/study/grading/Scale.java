package dev.study.grading;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;

/** The worst and the best score of a criterion. In JSON it is {@code [low, high]}. */
public record Scale(double low, double high) {
    /** From 0 to 1. */
    public static final Scale UNIT = new Scale(0, 1);

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    static Scale of(List<Double> ends) {
        return new Scale(ends.get(0), ends.get(1));
    }

    @JsonValue
    List<BigDecimal> ends() {
        return List.of(plain(low), plain(high));
    }

    public double width() {
        return high - low;
    }

    public boolean contains(double score) {
        return low <= score && score <= high;
    }

    /** How far up the scale a score is, from 0 to 1. */
    public double share(double score) {
        return (score - low) / width();
    }

    /** The score that far up the scale. It is rounded to 13 digits, so that a score survives the way there and back. */
    public double score(double share) {
        return equals(UNIT)
                ? share
                : BigDecimal.valueOf(low + share * width())
                        .round(new MathContext(13))
                        .doubleValue();
    }

    @Override
    public String toString() {
        return plain(low) + " to " + plain(high);
    }

    private static BigDecimal plain(double end) {
        return new BigDecimal(BigDecimal.valueOf(end).stripTrailingZeros().toPlainString());
    }
}
