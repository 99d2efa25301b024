package dev.study.grading;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.study.core.TrialId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One criterion's verdict on one trial.
 *
 * @param goal the id of the goal that the criterion belongs to; null in a grading of format 1
 * @param method {@code state}, {@code trace} or {@code semantic}
 * @param reason what was compared, or why nothing could be
 * @param references the retained rows that it rests on, such as {@code r1-s1-a1/evidence#3}
 * @param score on the criterion's scale, or else from 0 to 1, when the grader gave one
 * @param classes null unless the criterion's assertion is {@code class}
 */
public record Judgment(
        TrialId trial,
        String criterion,
        @Nullable String goal,
        Verdict verdict,
        String method,
        String reason,
        List<String> references,
        @Nullable Double score,
        boolean critical,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Classes classes) {
    /**
     * The right class and the one that the arm gave, in lower case and without closing punctuation.
     *
     * @param given null when it gave none
     */
    public record Classes(String expected, @Nullable String given) {}

    public Judgment {
        references = List.copyOf(references);
    }

    public Judgment(
            TrialId trial,
            String criterion,
            @Nullable String goal,
            Verdict verdict,
            String method,
            String reason,
            List<String> references,
            @Nullable Double score,
            boolean critical) {
        this(trial, criterion, goal, verdict, method, reason, references, score, critical, null);
    }
}
