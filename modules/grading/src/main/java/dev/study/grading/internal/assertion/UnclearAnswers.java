package dev.study.grading.internal.assertion;

import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Where an assertion looks up what the rubric's {@code reader} made of an output that the rules left unknown. The
 * readings are bought before grading.
 */
public final class UnclearAnswers {
    /** All that the reader is shown. {@code wanted} says in words what kind of answer it is. */
    public record Question(String wanted, String input, String output) {}

    /** The answer, which is empty when the output gives none; or null, and why the reader did not say. */
    public record Reading(@Nullable String answer, String reason) {}

    private volatile @Nullable Function<Question, Reading> source;

    public void lookUpIn(Function<Question, Reading> readings) {
        source = readings;
    }

    /** Empty when the rubric has no reader. */
    Optional<Reading> of(Question question) {
        return Optional.ofNullable(source).map(readings -> readings.apply(question));
    }
}
