package dev.study.evaluator;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Whether an evaluation worked, and what it found.
 *
 * @param groups views over the root obligations; those in no group are under {@code ungrouped}
 */
public record Decision(
        int format,
        Execution execution,
        Judgment judgment,
        @Nullable FailureClass failureClass,
        NextAction nextAction,
        List<Assessment> obligations,
        List<Defect> findings,
        List<Diagnostic> diagnostics,
        List<Group> groups,
        List<String> ungrouped,
        Identities identities,
        Cost usage) {

    public enum Execution {
        COMPLETED,
        INTERRUPTED,
        INFRASTRUCTURE_FAILED;

        @Override
        public String toString() {
            return word(this);
        }
    }

    public enum FailureClass {
        /** The delivery does not do what was asked. */
        BUSINESS,
        INFRASTRUCTURE,
        /** The evaluation ran out of budget, or an agent broke the protocol. */
        PROTOCOL_COST,
        /** The evidence does not settle it. */
        SCOPE_UNRESOLVED;

        @Override
        public String toString() {
            return word(this);
        }
    }

    /** What a loop that delivers and evaluates should do now. */
    public enum NextAction {
        ACCEPT,
        CORRECT_BUSINESS,
        STOP_INFRASTRUCTURE,
        STOP_UNRESOLVED;

        @Override
        public String toString() {
            return word(this);
        }
    }

    /** @param evidence the facts that it rests on, such as {@code obs:2} */
    public record Assessment(String id, Judgment judgment, String reason, List<String> evidence) {}

    /** @param obligationIds the leaf that failed, then the obligations that fail with it */
    public record Defect(String id, List<String> obligationIds, String description, List<String> evidence) {}

    public record Diagnostic(String code, String message) {}

    public record Group(String id, String label, List<String> rootIds, Judgment judgment) {}

    /** Digests of what was judged, against what, and by what. */
    public record Identities(String artifact, String manifest, Map<String, String> targets, String evaluator) {}

    /**
     * @param duration milliseconds
     * @param tokens as the meter counted them: a call without a report counts at its ceiling
     * @param inputTokens as the providers reported them, cached ones included. Like the next two, it is null in a
     *     decision of format 1
     * @param usd null when a call had no price
     * @param models those that answered, as {@code provider/name} with the name that the provider gave
     */
    public record Cost(
            int invocations,
            int actions,
            long duration,
            @JsonSetter(nulls = Nulls.AS_EMPTY) long tokens,
            @Nullable Long inputTokens,
            @Nullable Long cachedTokens,
            @Nullable Long outputTokens,

            @JsonFormat(shape = JsonFormat.Shape.STRING) @Nullable
            BigDecimal usd,

            @JsonSetter(nulls = Nulls.AS_EMPTY) List<String> models) {}

    /** The exit code of {@code study evaluate}. */
    public int exit() {
        if (failureClass == null) {
            return 0;
        }
        return switch (failureClass) {
            case BUSINESS -> 1;
            case INFRASTRUCTURE -> 2;
            case PROTOCOL_COST, SCOPE_UNRESOLVED -> 3;
        };
    }

    /** A line for each finding and each diagnostic. */
    public List<String> explanation() {
        return Stream.concat(
                        findings.stream().map(finding -> finding.obligationIds().get(0) + ": " + finding.description()),
                        diagnostics.stream().map(Diagnostic::message))
                .toList();
    }

    static String word(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
