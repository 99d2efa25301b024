package dev.study.models.judge;

import dev.study.models.chat.Reply;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link ProbabilityJudge} made of a question: the record of the question's own name, or {@link Unanswered}.
 * Probabilities are in the question's order and sum to 1. Of several that are equally likely, the first is the best.
 */
public sealed interface Answer {
    /** The tokens of the call that asked. Null when the server reported none, and from {@link ProbabilityJudge#read}. */
    Reply.@Nullable Counts usage();

    /** {@code yes} is the probability of yes. */
    record YesNo(double yes, Reply.@Nullable Counts usage) implements Answer {}

    record Choice(List<Question.Option> options, List<Double> probabilities, Reply.@Nullable Counts usage)
            implements Answer {
        public Choice {
            options = List.copyOf(options);
            probabilities = List.copyOf(probabilities);
        }

        /** The likeliest option. */
        public Question.Option best() {
            return options.get(likeliest(probabilities));
        }

        /** The probability of {@link #best()}. */
        public double confidence() {
            return Collections.max(probabilities);
        }
    }

    /** Levels count from 0. */
    record Score(List<Double> probabilities, Reply.@Nullable Counts usage) implements Answer {
        public Score {
            probabilities = List.copyOf(probabilities);
        }

        /** The likeliest level. */
        public int best() {
            return likeliest(probabilities);
        }

        /** The mean of the levels, each weighted by its probability. */
        public double expected() {
            double sum = IntStream.range(0, probabilities.size())
                    .mapToDouble(level -> level * probabilities.get(level))
                    .sum();
            return Math.min(sum, probabilities.size() - 1); // rounding may pass the top
        }
    }

    /**
     * The reply does not give every label's probability, and none is guessed.
     *
     * @param labels those that are missing or repeated, by the caller's names: {@code true} or {@code false}, an
     *     option's id, or else the text of the option or level
     * @param message a sentence that names the question and those labels
     */
    record Unanswered(Reason reason, List<String> labels, String message, Reply.@Nullable Counts usage)
            implements Answer {
        public Unanswered {
            labels = List.copyOf(labels);
        }
    }

    /** Why a question has no answer. */
    enum Reason {
        /** A label is not among the model's 20 likeliest tokens. */
        MISSING_LABEL,
        /** The reply has no logprobs, as when the model ends its turn at once or the server cannot give them. */
        NO_LOGPROBS,
        /** The server broke the protocol: its reply is not done, or gives a label twice, or a logprob that cannot be one. */
        PROTOCOL,
        /** The model would rather have said something else: another token is likelier than all the labels together. */
        OTHER_TOKEN,
        /** {@link ProbabilityJudge#askAll} was cancelled before it had an answer. */
        CANCELLED
    }

    private static int likeliest(List<Double> probabilities) {
        return probabilities.indexOf(Collections.max(probabilities));
    }
}
