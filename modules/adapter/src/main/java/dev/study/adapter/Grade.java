package dev.study.adapter;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An adapter's judgment.
 *
 * @param verdict {@code achieved}, {@code unsuccessful} or {@code unknown}
 * @param citations the {@link GradeRequest.Evidence#reference() references} of the rows that it rests on
 * @param score from 0 to 1; a criterion's {@code threshold} turns it into the verdict
 */
public record Grade(
        String verdict,
        String reason,
        List<String> citations,
        @Nullable Double score) {
    public static Grade of(boolean achieved, String reason) {
        return new Grade(achieved ? "achieved" : "unsuccessful", reason, List.of(), null);
    }

    public static Grade unknown(String reason) {
        return new Grade("unknown", reason, List.of(), null);
    }

    public Grade citing(List<GradeRequest.Evidence> rows) {
        return new Grade(
                verdict,
                reason,
                rows.stream().map(GradeRequest.Evidence::reference).toList(),
                score);
    }
}
