package dev.study.grading;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonInclude;
import java.math.BigDecimal;
import java.util.Collection;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A condition that an arm must meet.
 *
 * @param criterion null for the whole score
 * @param against the arm that it is compared with, for the kinds that compare
 * @param figure the least score, the margin or the most critical misses; 0 for a kind that has none
 * @param scale the units of its figure and readings; null for shares and counts
 */
public record Gate(
        String arm,
        @Nullable String criterion,
        Kind kind,
        @Nullable String against,
        @JsonFormat(shape = JsonFormat.Shape.STRING) BigDecimal figure,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Scale scale) {
    public Gate(String arm, @Nullable String criterion, Kind kind, @Nullable String against, BigDecimal figure) {
        this(arm, criterion, kind, against, figure, null);
    }

    /** What stands before the name of an arm of a stored result. */
    public static final String BASELINE = "baseline/";

    /** Each is written as the key that declares it. */
    public enum Kind {
        AT_LEAST("atLeast"),
        NO_REGRESSION_FROM("noRegressionFrom"),
        NOT_WORSE_THAN("notWorseThan"),
        CRITICAL("critical");

        private final String key;

        Kind(String key) {
            this.key = key;
        }

        @Override
        public String toString() {
            return key;
        }
    }

    /** The stored arm that it is compared with, if any. One of the study's own {@code arms} stands over a stored one. */
    public Optional<String> storedArm(Collection<String> arms) {
        return Optional.ofNullable(against)
                .filter(name -> name.startsWith(BASELINE) && !arms.contains(name))
                .map(name -> name.substring(BASELINE.length()));
    }
}
