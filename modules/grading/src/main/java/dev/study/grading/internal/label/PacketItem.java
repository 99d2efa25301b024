package dev.study.grading.internal.label;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonInclude;
import dev.study.core.TrialId;
import dev.study.grading.Scale;
import dev.study.grading.Verdict;
import dev.study.grading.internal.assertion.ScoreRule;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * Maps an item of a packet to the judgment that it stands for. It is a line of the private map, which labellers do not
 * see.
 *
 * @param ifYes the criterion's verdict when the label is {@code achieved}
 * @param ifNo its verdict when the label is {@code unsuccessful}
 * @param threshold the criterion's, which turns a label's score into its verdict
 */
public record PacketItem(
        String item,
        TrialId trial,
        String criterion,
        Verdict ifYes,
        Verdict ifNo,

        @JsonFormat(shape = JsonFormat.Shape.STRING) @Nullable
        BigDecimal threshold,

        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Scale scale) {
    public ScoreRule rule() {
        return new ScoreRule(threshold, scale);
    }

    Verdict verdict(Verdict label) {
        return switch (label) {
            case ACHIEVED -> ifYes;
            case UNSUCCESSFUL -> ifNo;
            case UNKNOWN, MEASURED -> label;
        };
    }

    /** Whether the label is the criterion's verdict as it stands, so that its score is the criterion's too. */
    boolean direct() {
        return ifYes == Verdict.ACHIEVED && ifNo == Verdict.UNSUCCESSFUL;
    }
}
