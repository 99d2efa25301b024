package dev.study.api;

import dev.study.core.Attempt;
import dev.study.core.Evidence;
import dev.study.core.Exchange;
import dev.study.core.Scenario;
import dev.study.core.TrialId;
import dev.study.core.meter.Usage;
import dev.study.core.result.History;
import dev.study.core.result.Result;
import dev.study.grading.Grading;
import dev.study.grading.Judgment;
import dev.study.models.chat.Reply;
import dev.study.models.internal.wire.Recorded;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One trial, ready to be read.
 *
 * @param attempt null when the trial has not finished; the rest is then what its last start left
 * @param judgments by the id of the grading that made them
 */
public record Transcript(
        TrialId trial,
        String arm,
        Scenario scenario,
        @Nullable Attempt attempt,
        List<Turn> exchanges,
        List<Evidence> evidence,
        Map<String, List<Judgment>> judgments) {

    /**
     * One request to a model, and its reply.
     *
     * @param messages the request's messages as text
     */
    public record Turn(
            Exchange exchange,
            List<Said> messages,
            Reply reply,
            @Nullable Usage usage) {}

    /** A message of a request, as text. */
    public record Said(String role, String text) {}

    public static Transcript of(Result result, TrialId trial, List<Grading> gradings) {
        History history = result.history(trial);
        Map<Integer, Usage> usage = new HashMap<>();
        if (history.starts() > 0) {
            history.calls()
                    .get(history.starts() - 1)
                    .forEach(call -> usage.put(call.admission().ticket(), call.usage()));
        }
        List<Turn> turns = result.exchanges(trial, history.starts()).stream()
                .map(exchange -> new Turn(
                        exchange,
                        Recorded.messages(exchange).stream()
                                .map(message -> new Said(message.getKey(), message.getValue()))
                                .toList(),
                        Recorded.reply(exchange),
                        usage.get(exchange.ticket())))
                .toList();
        Map<String, List<Judgment>> judgments = new LinkedHashMap<>();
        for (Grading grading : gradings) {
            grading.forEach(judgment -> {
                if (judgment.trial().equals(trial)) {
                    judgments
                            .computeIfAbsent(grading.id(), id -> new ArrayList<>())
                            .add(judgment);
                }
            });
        }
        String arm = result.manifest().definition().arms().get(trial.arm() - 1).name();
        return new Transcript(
                trial, arm, result.scenario(trial), history.attempt(), turns, history.evidence(), judgments);
    }
}
