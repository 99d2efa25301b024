package dev.study.grading.internal.assertion;

import dev.study.grading.Verdict;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an assertion makes of a trial.
 *
 * @param references the rows that it rests on
 * @param score on the criterion's scale
 * @param open what a label could still decide
 * @param output what the tests that it ran printed
 * @param givenClass the class that the output names, for the assertion {@code class}
 */
public record Finding(
        Verdict verdict,
        String reason,
        List<String> references,
        @Nullable Double score,
        @Nullable LabelQuestion open,
        String output,
        @Nullable String givenClass) {
    public Finding(
            Verdict verdict,
            String reason,
            List<String> references,
            @Nullable Double score,
            @Nullable LabelQuestion open,
            String output) {
        this(verdict, reason, references, score, open, output, null);
    }

    public Finding(
            Verdict verdict,
            String reason,
            List<String> references,
            @Nullable Double score,
            @Nullable LabelQuestion open) {
        this(verdict, reason, references, score, open, "");
    }

    public Finding(Verdict verdict, String reason, List<String> references, @Nullable Double score) {
        this(verdict, reason, references, score, null);
    }

    public static Finding of(boolean holds, String reason) {
        return new Finding(holds ? Verdict.ACHIEVED : Verdict.UNSUCCESSFUL, reason, List.of(), null);
    }

    public static Finding unknown(String reason) {
        return new Finding(Verdict.UNKNOWN, reason, List.of(), null);
    }

    public Finding citing(List<String> rows) {
        return new Finding(verdict, reason, rows, score, open, output, givenClass);
    }

    public Finding withOutput(String printed) {
        return new Finding(verdict, reason, references, score, open, printed, givenClass);
    }

    Finding naming(String given) {
        return new Finding(verdict, reason, references, score, open, output, given);
    }

    /** The same, with words in front of its reason. */
    Finding after(String words) {
        return new Finding(verdict, words + reason, references, score, open, output, givenClass);
    }
}
