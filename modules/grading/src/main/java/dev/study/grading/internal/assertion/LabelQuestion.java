package dev.study.grading.internal.assertion;

import dev.study.grading.Verdict;
import java.util.function.UnaryOperator;
import tools.jackson.databind.JsonNode;

/**
 * What a labeller must decide before a finding has a verdict.
 *
 * @param output the goal's product, or the part of it that an enclosing assertion picked
 * @param ifYes the criterion's verdict when the label is {@code achieved}
 * @param ifNo its verdict when the label is {@code unsuccessful}
 */
public record LabelQuestion(
        JsonNode question, JsonNode input, JsonNode output, JsonNode context, Verdict ifYes, Verdict ifNo) {
    /** The same question, as seen from an assertion that makes another verdict of each of its own. */
    LabelQuestion through(UnaryOperator<Verdict> outer) {
        return new LabelQuestion(question, input, output, context, outer.apply(ifYes), outer.apply(ifNo));
    }
}
