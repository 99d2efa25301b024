package dev.study.models.judge;

import static java.util.Objects.requireNonNull;

import dev.study.models.chat.Reply;
import dev.study.models.judge.Answer.Reason;
import dev.study.spi.internal.Text;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Reads the logprobs of a reply's first token as the probabilities of a question's answers. */
final class LogprobReader {
    /** The most that Ollama reports. */
    static final int TOP = 20;

    /** A certain token's logprob may be rounded to just above 0. */
    private static final double HIGHEST = 1e-3;

    private final Question question;
    private final Reply.@Nullable Counts usage;

    LogprobReader(Question question, Reply.@Nullable Counts usage) {
        this.question = question;
        this.usage = usage;
    }

    Answer read(JsonNode reply, double temperature) {
        JsonNode top = reply.path("logprobs").path(0).path("top_logprobs");
        List<String> labels = JudgePromptFormat.labels(question);
        if (!reply.path("done").booleanValue(false)) {
            return unanswered(Reason.PROTOCOL, labels, "the reply is not done, so it says nothing of %s");
        }
        if (!top.isArray() || top.isEmpty()) {
            return unanswered(Reason.NO_LOGPROBS, labels, "the reply has no logprobs for %s");
        }
        // Other tokens may well repeat: every part of a character is reported as U+FFFD.
        Map<String, List<Double>> given = new HashMap<>();
        labels.forEach(label -> given.put(label, new ArrayList<>()));
        for (JsonNode entry : top) {
            List<Double> values = given.get(entry.path("token").stringValueOpt().orElse(""));
            if (values != null) {
                JsonNode value = entry.path("logprob");
                values.add(value.isNumber() ? value.numberValue().doubleValue() : Double.NaN);
            }
        }
        Function<Predicate<List<Double>>, List<String>> labelsWhere = test ->
                labels.stream().filter(label -> test.test(given.get(label))).toList();

        List<String> repeated = labelsWhere.apply(values -> values.size() > 1);
        if (!repeated.isEmpty()) {
            return unanswered(Reason.PROTOCOL, repeated, "the reply has more than one logprob for %s");
        }
        List<String> unreadable = labelsWhere.apply(
                values -> values.stream().anyMatch(value -> !Double.isFinite(value) || value > HIGHEST));
        if (!unreadable.isEmpty()) {
            return unanswered(Reason.PROTOCOL, unreadable, "the reply has no valid logprob for %s");
        }
        List<String> missing = labelsWhere.apply(List::isEmpty);
        if (!missing.isEmpty()) {
            return unanswered(Reason.MISSING_LABEL, missing, "the model's " + TOP + " likeliest tokens leave out %s");
        }
        List<Double> logprobs = labels.stream()
                .map(label -> requireNonNull(given.get(label)).get(0))
                .toList();
        if (likeliestOther(top, labels)
                > logprobs.stream().mapToDouble(StrictMath::exp).sum()) {
            return unanswered(Reason.OTHER_TOKEN, labels, "the model would rather say something else than %s");
        }
        List<Double> probabilities = softmax(logprobs, temperature);
        if (question instanceof Question.Choice choice) {
            return new Answer.Choice(choice.options(), probabilities, usage);
        }
        return question instanceof Question.Score
                ? new Answer.Score(probabilities, usage)
                : new Answer.YesNo(probabilities.get(1), usage);
    }

    /** The probability of the likeliest token that is no label in any letter case or padding. */
    private static double likeliestOther(JsonNode top, List<String> labels) {
        return top.valueStream()
                .filter(entry -> labels.stream()
                        .noneMatch(
                                entry.path("token").stringValueOpt().orElse("").strip()::equalsIgnoreCase))
                .mapToDouble(entry -> StrictMath.exp(entry.path("logprob").asDouble(Double.NEGATIVE_INFINITY)))
                .max()
                .orElse(0);
    }

    /** The largest is taken off first, so that no temperature can make every weight 0. */
    private static List<Double> softmax(List<Double> logprobs, double temperature) {
        double largest = Collections.max(logprobs);
        double[] weights = logprobs.stream()
                .mapToDouble(logprob -> StrictMath.exp((logprob - largest) / temperature))
                .toArray();
        double total = Arrays.stream(weights).sum();
        return Arrays.stream(weights).mapToObj(weight -> weight / total).toList();
    }

    Answer cancelled() {
        return new Answer.Unanswered(
                Reason.CANCELLED, List.of(), Text.quote(question.text()) + " is unanswered: it was cancelled", usage);
    }

    private Answer unanswered(Reason reason, List<String> labels, String why) {
        List<String> names = JudgePromptFormat.names(question, labels);
        String named = (names.size() == 1 ? "the label " : "the labels ")
                + names.stream().map(Text::quote).collect(Collectors.joining(", "));
        return new Answer.Unanswered(
                reason, names, Text.quote(question.text()) + " is unanswered: " + why.formatted(named), usage);
    }
}
