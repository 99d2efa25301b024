package dev.study.grading.internal.assertion;

import dev.study.core.internal.io.Json;
import dev.study.grading.Verdict;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Parses the {@code {verdict, score, reason}} that an outside grader or a labeller gives. */
public final class GraderReplyParser {
    private GraderReplyParser() {}

    /** Nothing when the answer is not of that form. A threshold turns a score into the verdict. */
    public static Optional<Finding> read(JsonNode answer, @Nullable BigDecimal threshold) {
        Verdict stated = Stream.of(Verdict.values())
                .filter(verdict -> verdict.toString()
                        .equalsIgnoreCase(answer.path("verdict").asString("")))
                .findFirst()
                .orElse(null);
        BigDecimal score =
                answer.path("score").isNumber() ? answer.path("score").decimalValue() : null;
        boolean scored = score != null && score.signum() >= 0 && score.compareTo(BigDecimal.ONE) <= 0;
        if ((stated == null && answer.hasNonNull("verdict")) || (!scored && answer.hasNonNull("score"))) {
            return Optional.empty();
        }
        String reason = answer.hasNonNull("reason") ? Json.text(answer.path("reason")) : "the grader gave no reason";
        if (score == null || stated == Verdict.UNKNOWN) {
            return Optional.ofNullable(stated).map(verdict -> new Finding(verdict, reason, List.of(), null));
        }
        Finding finding;
        if (threshold != null) {
            finding = Finding.of(
                    score.compareTo(threshold) >= 0, "score " + score + ", threshold " + threshold + ": " + reason);
        } else if (stated != null) {
            finding = Finding.of(stated == Verdict.ACHIEVED, reason);
        } else if (score.signum() == 0 || score.compareTo(BigDecimal.ONE) == 0) {
            finding = Finding.of(score.signum() > 0, reason);
        } else {
            finding = Finding.unknown(
                    "score " + score + " decides nothing until the criterion has a threshold: " + reason);
        }
        return Optional.of(new Finding(finding.verdict(), finding.reason(), List.of(), score.doubleValue()));
    }
}
