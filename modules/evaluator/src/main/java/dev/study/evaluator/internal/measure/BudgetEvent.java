package dev.study.evaluator.internal.measure;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.Nulls;
import java.util.Map;

/** A row of {@code budget.jsonl}, the log of what a calibration or campaign has run and spent. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@JsonSubTypes({
    @JsonSubTypes.Type(value = BudgetEvent.Opened.class, name = "open"),
    @JsonSubTypes.Type(value = BudgetEvent.Started.class, name = "start"),
    @JsonSubTypes.Type(value = BudgetEvent.Ended.class, name = "end"),
    @JsonSubTypes.Type(value = BudgetEvent.Increased.class, name = "grow"),
    @JsonSubTypes.Type(value = BudgetEvent.HoldoutConsumed.class, name = "consume")
})
public sealed interface BudgetEvent {
    /** @param items for each id, a digest of what is judged and of what is said about it */
    record Opened(String kind, int invocations, Map<String, String> items) implements BudgetEvent {}

    record Started(int run, String item, int round, String evaluator, int reserved) implements BudgetEvent {}

    /** @param duration the milliseconds that it took of {@code totalDuration} */
    record Ended(
            int run,
            EvaluationSummary outcome,
            @JsonSetter(nulls = Nulls.AS_EMPTY) long duration) implements BudgetEvent {}

    record Increased(int invocations, String authorization) implements BudgetEvent {}

    /** A holdout led to a change of the evaluator. */
    record HoldoutConsumed(String item) implements BudgetEvent {}
}
