package dev.study.report;

import com.fasterxml.jackson.annotation.JsonFormat;
import dev.study.report.internal.stats.NumericRange;

/** A 95% interval. In JSON it is {@code [low, high]}. */
@JsonFormat(shape = JsonFormat.Shape.ARRAY)
public record Interval(double low, double high) {
    static Interval of(NumericRange range) {
        return new Interval(range.low(), range.high());
    }
}
