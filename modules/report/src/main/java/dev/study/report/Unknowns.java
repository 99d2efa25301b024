package dev.study.report;

import dev.study.core.TrialId;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Unknown judgments that the same remedy would decide.
 *
 * @param arms how many of them each arm has
 * @param trial the first of them, with its {@code criterion} and {@code reason}
 * @param command runs their trials again and keeps the others; null unless the kind is {@link Kind#UNFINISHED}
 */
public record Unknowns(
        Kind kind,
        long count,
        Map<String, Long> arms,
        TrialId trial,
        String criterion,
        String reason,
        @Nullable String command) {

    /** Why a judgment is unknown. */
    public enum Kind {
        /** The trial never ran, or ended through no fault of its arm. */
        UNFINISHED,
        /** The trial ended in its arm's own failure, which the rubric does not count against it. */
        FAILED,
        /** The criterion is semantic, and no label decides it. */
        UNLABELLED,
        /** The trial completed, and its grader gave no verdict. */
        UNGRADED;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }
}
