package dev.study.grading.internal.parsing;

import dev.study.grading.Verdict;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Something that an output gives as its answer.
 *
 * @param values what it says
 * @param guesses what it may say
 */
public record Answer<T>(String text, List<T> values, List<T> guesses) {
    static <T> Answer<T> of(String text, T value) {
        return new Answer<>(text, List.of(value), List.of());
    }

    /** With no guess, it equals no key. */
    static <T> Answer<T> guessed(String text, List<T> guesses) {
        return new Answer<>(text, List.of(), guesses);
    }

    public boolean blank() {
        return values.isEmpty() && guesses.isEmpty();
    }

    Answer<T> doubted() {
        return Answer.<T>guessed(text, List.of()).or(this);
    }

    /** The same, with all that the other says as further guesses. */
    Answer<T> or(Answer<T> other) {
        Stream<T> all = Stream.of(guesses, other.values, other.guesses).flatMap(List::stream);
        return new Answer<>(text, values, all.toList());
    }

    <U> Answer<U> map(String shown, Function<T, U> change) {
        return new Answer<>(
                shown,
                values.stream().map(change).toList(),
                guesses.stream().map(change).toList());
    }

    /** A guess that is right makes it unknown. */
    public Verdict verdict(Function<T, Verdict> compare) {
        List<Verdict> said = values.stream().map(compare).toList();
        boolean open =
                said.contains(Verdict.UNKNOWN) || guesses.stream().map(compare).anyMatch(Verdict.ACHIEVED::equals);
        return said.contains(Verdict.ACHIEVED) ? Verdict.ACHIEVED : open ? Verdict.UNKNOWN : Verdict.UNSUCCESSFUL;
    }
}
