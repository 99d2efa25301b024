package dev.study.report;

import com.fasterxml.jackson.annotation.JsonFormat;
import dev.study.report.internal.stats.NumericRange;
import java.util.function.DoubleUnaryOperator;

/** A 95% interval, unless a {@code level} stands beside it. In JSON it is {@code [low, high]}. */
@JsonFormat(shape = JsonFormat.Shape.ARRAY)
public record Interval(double low, double high) {
    static Interval of(NumericRange shares, DoubleUnaryOperator toUnits) {
        return new Interval(toUnits.applyAsDouble(shares.low()), toUnits.applyAsDouble(shares.high()));
    }

    static Interval of(NumericRange range) {
        return new Interval(range.low(), range.high());
    }
}
