package dev.study.report.internal.stats;

/** The two ends of an interval. */
public record NumericRange(double low, double high) {
    public boolean contains(double value) {
        return low <= value && value <= high;
    }
}
