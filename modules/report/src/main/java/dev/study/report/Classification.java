package dev.study.report;

import java.util.List;
import java.util.Map;

/**
 * How one arm classified. A trial that gave no class, or an unknown one, counts as a miss of the right class.
 *
 * @param macroF1 the mean F1 over the classes that the answer key has
 * @param confusion by right class, how often each was given. An output that is no class is counted under {@link #OTHER}
 */
public record Classification(
        String arm, double macroF1, List<OfClass> byClass, Map<String, Map<String, Long>> confusion) {
    /** In {@code confusion}, an output that names no class of the answer key. */
    public static final String OTHER = "(other)";

    /** In {@code confusion}, a judgment that is unknown. */
    public static final String UNKNOWN = "(unknown)";

    /**
     * The figures of one class. One that was never given has a precision of 0.
     *
     * @param support the trials whose right class it is
     */
    public record OfClass(String name, long support, double precision, double recall, double f1) {}
}
