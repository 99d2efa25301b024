package dev.study.evaluator.internal.measure;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import java.util.Map;

/** A row of {@code budget.jsonl}. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@JsonSubTypes({
    @JsonSubTypes.Type(value = Event.Opened.class, name = "open"),
    @JsonSubTypes.Type(value = Event.Started.class, name = "start"),
    @JsonSubTypes.Type(value = Event.Ended.class, name = "end"),
    @JsonSubTypes.Type(value = Event.Grown.class, name = "grow"),
    @JsonSubTypes.Type(value = Event.Consumed.class, name = "consume")
})
public sealed interface Event {
    /** @param items for each id, a digest of what is judged and of what is said about it */
    record Opened(String kind, int invocations, Map<String, String> items) implements Event {}

    record Started(int run, String item, int round, String evaluator, int reserved) implements Event {}

    record Ended(int run, Outcome outcome) implements Event {}

    record Grown(int invocations, String authorization) implements Event {}

    /** A holdout led to a change of the evaluator. */
    record Consumed(String item) implements Event {}
}
