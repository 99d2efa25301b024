package dev.study.grading.internal.assertion;

import dev.study.core.internal.io.Json;
import dev.study.grading.Verdict;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Parses the {@code {verdict, score, reason}} that an outside grader or a labeller gives. */
public final class GraderReplyParser {
    private GraderReplyParser() {}

    /** Nothing when the answer is not of that form. The rule says what a score means. */
    public static Optional<Finding> read(JsonNode answer, ScoreRule rule) {
        Verdict stated = Stream.of(Verdict.values())
                .filter(verdict -> verdict != Verdict.MEASURED)
                .filter(verdict -> verdict.toString()
                        .equalsIgnoreCase(answer.path("verdict").asString("")))
                .findFirst()
                .orElse(null);
        BigDecimal score =
                answer.path("score").isNumber() ? answer.path("score").decimalValue() : null;

        if ((stated == null && answer.hasNonNull("verdict")) || (score == null && answer.hasNonNull("score"))) {
            return Optional.empty();
        }
        String reason = answer.hasNonNull("reason") ? Json.text(answer.path("reason")) : "the grader gave no reason";
        if (score == null && stated != null && stated != Verdict.UNKNOWN && rule.measure()) {
            return Optional.of(
                    Finding.unknown("a verdict was given, and no score from " + rule.range() + ": " + reason));
        }
        if (score == null || stated == Verdict.UNKNOWN) {
            return Optional.ofNullable(stated).map(verdict -> new Finding(verdict, reason, List.of(), null));
        }
        if (rule.wantsScore()) {
            return Optional.of(rule.judge(score, reason));
        }
        Double share = rule.range().contains(score.doubleValue()) ? score.doubleValue() : null;
        // A lone 1 may be the best score or the worst, so it is no verdict either.
        return Optional.of(
                stated != null && share != null
                        ? new Finding(stated, reason, List.of(), share)
                        : new Finding(
                                Verdict.UNKNOWN,
                                "score " + score + " decides nothing; " + ScoreRule.ADVICE + ": " + reason,
                                List.of(),
                                share));
    }
}
