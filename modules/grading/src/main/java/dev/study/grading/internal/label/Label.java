package dev.study.grading.internal.label;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.study.core.internal.io.Json;
import dev.study.grading.Verdict;
import dev.study.grading.internal.assertion.Finding;
import dev.study.grading.internal.assertion.GraderReplyParser;
import dev.study.spi.internal.Text;
import java.math.BigDecimal;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * What one labeller says of one item. It has a verdict, a score or both; with neither, it takes back their earlier
 * label.
 *
 * @param method {@link #HUMAN} or {@link #MODEL}
 * @param references the rows that it rests on, if it named its trial and so was not blind; else null
 */
public record Label(
        String item,
        String labeler,
        String method,
        @Nullable Verdict verdict,
        @Nullable Double score,
        String reason,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable List<String> references) {
    public static final String HUMAN = "human";
    public static final String MODEL = "model";

    private static final int LONGEST_REASON = 2_000;

    public Label {
        reason = Text.shorten(reason, LONGEST_REASON);
    }

    /** A blind label. */
    public Label(
            String item,
            String labeler,
            String method,
            @Nullable Verdict verdict,
            @Nullable Double score,
            String reason) {
        this(item, labeler, method, verdict, score, reason, null);
    }

    public boolean withdraws() {
        return verdict == null && score == null;
    }

    boolean saysAs(Label other) {
        return verdict == other.verdict && Objects.equals(score, other.score) && reason.equals(other.reason);
    }

    /** What the labels of one kind come to, or null when there are none. Labellers must agree to decide anything. */
    static @Nullable Finding resolve(Collection<Label> labels, String method, PacketItem item) {
        List<Finding> findings = labels.stream()
                .filter(label -> label.method.equals(method))
                .map(label -> label.finding(item))
                .toList();
        if (findings.size() < 2) {
            return findings.isEmpty() ? null : findings.get(0);
        }
        String reasons = findings.stream().map(Finding::reason).collect(Collectors.joining("; "));
        if (findings.stream().map(Finding::verdict).distinct().count() > 1) {
            return Finding.unknown("the labellers do not agree: " + reasons);
        }
        Double mean = findings.stream().allMatch(finding -> finding.score() != null)
                ? findings.stream().collect(Collectors.averagingDouble(finding -> requireNonNull(finding.score())))
                : null;
        return new Finding(findings.get(0).verdict(), reasons, List.of(), mean);
    }

    private Finding finding(PacketItem of) {
        ObjectNode answer = Json.object()
                .put("verdict", verdict == null ? null : verdict.toString())
                .put("score", score == null ? null : BigDecimal.valueOf(score))
                .put("reason", reason.isBlank() ? "no reason given" : reason);
        Finding own =
                of.rule().conclude(GraderReplyParser.read(answer, of.rule()).orElseThrow());
        return new Finding(
                of.verdict(own.verdict()),
                labeler + " (" + method
                        + (own.verdict() == Verdict.MEASURED ? ") gave " : ") labelled it " + own.verdict() + ": ")
                        + own.reason(),
                List.of(),
                of.direct() ? own.score() : null);
    }
}
