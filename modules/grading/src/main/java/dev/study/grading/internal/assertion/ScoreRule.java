package dev.study.grading.internal.assertion;

import static java.util.Objects.requireNonNullElse;

import dev.study.grading.Scale;
import dev.study.grading.Verdict;
import dev.study.spi.Node;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a criterion makes of a score.
 *
 * @param threshold the least score that achieves it
 * @param scale null when it declares none and uses no built-in measure
 */
public record ScoreRule(
        @Nullable BigDecimal threshold, @Nullable Scale scale) {
    public static final ScoreRule NONE = new ScoreRule(null, null);

    /** What a grader that gives a score with neither key is told. */
    static final String ADVICE = "give the criterion a scale, such as [1, 5], or a threshold";

    /** Reads a criterion's keys. {@code builtIn} says that its assertion has a built-in measure. */
    public static ScoreRule read(Node criterion, boolean builtIn) {
        Scale scale = criterion.has("scale") ? scale(criterion.get("scale")) : builtIn ? Scale.UNIT : null;
        var rule = new ScoreRule(signed(criterion.get("threshold")).orElse(null), scale);
        if (rule.threshold != null && !rule.range().contains(rule.threshold.doubleValue())) {
            criterion
                    .get("threshold")
                    .problem(
                            "\"threshold\" is outside the scale of " + rule.range(),
                            "give a number from " + rule.range() + ", or set the criterion's scale");
        }
        return rule;
    }

    private static Scale scale(Node node) {
        List<Double> ends = node.json().isArray()
                ? node.items().stream()
                        .flatMap(end -> signed(end).stream())
                        .map(BigDecimal::doubleValue)
                        .toList()
                : List.of();
        if (ends.size() == 2 && ends.get(0) < ends.get(1)) {
            return new Scale(ends.get(0), ends.get(1));
        }
        node.problem("\"scale\" must be the lowest score and then the highest", "write it like [1, 5]");
        return Scale.UNIT;
    }

    /** A number on a scale, which may reach below 0. */
    public static Optional<BigDecimal> signed(Node node) {
        String typed = node.json().asString("").strip();
        return typed.startsWith("-")
                ? node.textOf(typed.substring(1)).decimal().map(BigDecimal::negate)
                : node.decimal();
    }

    public Scale range() {
        return requireNonNullElse(scale, Scale.UNIT);
    }

    /** Whether the criterion is reported by its mean, and decides no goal. */
    public boolean measure() {
        return scale != null && threshold == null;
    }

    /** Whether a grader is asked for a score, and not for a verdict. */
    public boolean wantsScore() {
        return scale != null || threshold != null;
    }

    /** Without a threshold the finding is unknown, so that no enclosing assertion takes the score for a verdict. */
    public Finding judge(BigDecimal score, String reason) {
        if (!range().contains(score.doubleValue())) {
            return Finding.unknown("score " + score + " is outside the scale of " + range()
                    + (scale == null ? "; give the criterion a scale, such as [1, 5]" : "") + ": " + reason);
        }
        Verdict verdict = threshold == null
                ? Verdict.UNKNOWN
                : score.compareTo(threshold) >= 0 ? Verdict.ACHIEVED : Verdict.UNSUCCESSFUL;
        String against = threshold == null ? "" : ", threshold " + threshold;
        return new Finding(verdict, "score " + score + against + ": " + reason, List.of(), score.doubleValue());
    }

    /** The finding of a built-in measure, whose value from 0 to 1 is stretched over the scale. */
    public Finding judgeShare(double share, String reason) {
        // Rounded, so that a value which is the threshold on paper does not miss it by a last bit.
        double score = range().score(Math.round(Math.max(0, Math.min(1, share)) * 1e12) / 1e12);
        return judge(BigDecimal.valueOf(score), reason);
    }

    /** The whole assertion's finding as the criterion's. In a measure, a bare verdict earns an end of the scale. */
    public Finding conclude(Finding finding) {
        Double score = finding.score();
        if (!measure() || (score == null && finding.verdict() == Verdict.UNKNOWN)) {
            return finding;
        }
        double end = finding.verdict() == Verdict.ACHIEVED ? range().high() : range().low();
        return new Finding(Verdict.MEASURED, finding.reason(), finding.references(), requireNonNullElse(score, end))
                .withOutput(finding.output());
    }
}
