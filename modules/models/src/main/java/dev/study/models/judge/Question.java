package dev.study.models.judge;

import dev.study.spi.internal.Text;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** What a {@link ProbabilityJudge} is asked about a state. One that cannot be asked cannot be constructed. */
public sealed interface Question {
    String text();

    static YesNo yesNo(String text) {
        return new YesNo(text, "", "");
    }

    /** A choice among options that have no ids. */
    static Choice choice(String text, String... options) {
        return new Choice(
                text, Stream.of(options).map(option -> new Option("", option)).toList());
    }

    /** A score on levels that are given lowest first. */
    static Score score(String text, String... levels) {
        return new Score(text, List.of(levels));
    }

    /** A question of yes or no, with what each answer would mean. A blank one is {@code false} or {@code true}. */
    record YesNo(String text, String ifNo, String ifYes) implements Question {
        public YesNo {
            requireText(text, "the question");
            ifNo = ifNo.isBlank() ? "false" : ifNo;
            ifYes = ifYes.isBlank() ? "true" : ifYes;
        }
    }

    /** A choice of one among 2 to 20 options. No two have the same id, unless it is empty. */
    record Choice(String text, List<Option> options) implements Question {
        public Choice {
            requireText(text, "the question");
            requireCount(options.size(), 20, "a choice", "options");
            options = List.copyOf(options);
            Set<String> ids = new HashSet<>();
            for (Option option : options) {
                if (!option.id().isEmpty() && !ids.add(option.id())) {
                    throw new IllegalArgumentException("two options have the id " + Text.quote(option.id()));
                }
            }
        }
    }

    /** A score on 2 to 10 levels, each described in words, lowest first. */
    record Score(String text, List<String> levels) implements Question {
        public Score {
            requireText(text, "the question");
            requireCount(levels.size(), 10, "a score", "levels");
            levels = List.copyOf(levels);
            levels.forEach(level -> requireText(level, "a level"));
        }
    }

    /**
     * One thing to choose. The model sees its id as well, unless that is empty or only marks a place, as {@code b},
     * {@code 2}, {@code c2} and {@code s2} do. A blank text is shown as {@code None}.
     */
    record Option(String id, String text) {
        public Option {
            requireText(id + text, "an option");
        }
    }

    private static void requireText(String text, String what) {
        if (text.isBlank()) {
            throw new IllegalArgumentException(what + " is blank");
        }
    }

    private static void requireCount(int count, int most, String kind, String things) {
        if (count < 2 || count > most) {
            throw new IllegalArgumentException("%s has 2 to %s %s, got %s".formatted(kind, most, things, count));
        }
    }
}
