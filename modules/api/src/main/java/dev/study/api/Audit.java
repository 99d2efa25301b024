package dev.study.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The result of {@link Study#audit}: the tasks that cannot tell good work from none. A task passes when it achieves all
 * its criteria.
 *
 * @param result the result that holds the audit's trials
 * @param passWithNoWork tasks that the do-nothing arm passed at least once
 * @param failWithReference tasks that the reference failed at least once
 * @param flip tasks that one arm both passed and failed
 * @param unknown tasks with a trial that could be called neither
 * @param verify for each Harbor task that a snapshot cannot judge, the strictest mode that can
 */
public record Audit(
        String result,
        int tasks,
        int repetitions,
        @Nullable String reference,
        List<Task> passWithNoWork,
        List<Task> failWithReference,
        List<Task> flip,
        List<Task> unknown,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<String, String> verify) {

    /** @param reason that of a judgment which shows it */
    public record Task(String id, String reason) {}

    /** Whether no task was named. */
    public boolean clean() {
        return Stream.of(passWithNoWork, failWithReference, flip, unknown).allMatch(List::isEmpty);
    }
}
