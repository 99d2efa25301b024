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
public record ParsedAnswer<T>(String text, List<T> values, List<T> guesses) {
    static <T> ParsedAnswer<T> of(String text, T value) {
        return new ParsedAnswer<>(text, List.of(value), List.of());
    }

    /** With no guess, it equals no key. */
    static <T> ParsedAnswer<T> guessed(String text, List<T> guesses) {
        return new ParsedAnswer<>(text, List.of(), guesses);
    }

    public boolean blank() {
        return values.isEmpty() && guesses.isEmpty();
    }

    ParsedAnswer<T> doubted() {
        return ParsedAnswer.<T>guessed(text, List.of()).or(this);
    }

    /** The same, with all that the other says as further guesses. */
    ParsedAnswer<T> or(ParsedAnswer<T> other) {
        Stream<T> all = Stream.of(guesses, other.values, other.guesses).flatMap(List::stream);
        return new ParsedAnswer<>(text, values, all.toList());
    }

    <U> ParsedAnswer<U> map(String shown, Function<T, U> change) {
        return new ParsedAnswer<>(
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
