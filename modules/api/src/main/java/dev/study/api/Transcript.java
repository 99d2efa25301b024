package dev.study.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonInclude;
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
import dev.study.grading.internal.TrialJudgments;
import dev.study.models.chat.Reply;
import dev.study.models.internal.wire.StoredExchangeDecoder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One trial, ready to be read.
 *
 * @param attempt null when the trial has not finished; the rest is then what its last start left
 * @param notNeeded its arm stopped early, before it
 * @param judgments by the id of the grading that made them
 * @param testOutput what hidden tests printed, by the id of the grading that ran them
 */
public record Transcript(
        TrialId trial,
        String arm,
        Scenario scenario,
        @Nullable Attempt attempt,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean notNeeded,
        List<Turn> exchanges,
        List<Evidence> evidence,
        Map<String, List<Judgment>> judgments,
        Map<String, String> testOutput) {

    /**
     * One request to a model, and its reply.
     *
     * @param messages the request's messages as text
     */
    public record Turn(
            Exchange exchange,
            List<Said> messages,
            Reply reply,
            @Nullable Usage usage) {

        /** Decodes a stored exchange. */
        public static Turn of(Exchange exchange, @Nullable Usage usage) {
            List<Said> messages = StoredExchangeDecoder.messages(exchange).stream()
                    .map(message -> new Said(message.getKey(), message.getValue()))
                    .toList();
            return new Turn(exchange, messages, StoredExchangeDecoder.reply(exchange), usage);
        }

        /** Who was asked, in which role, and what it took. */
        public String summary() {
            Usage.ModelCall call = usage == null ? null : usage.call();
            String tokens = call == null || call.input() == null
                    ? "usage unknown"
                    : call.input() + " tokens in, " + call.output() + " out";
            return (call == null ? exchange.provider() : call.model()) + ", as " + exchange.role() + ", " + tokens;
        }

        /** Why there is no whole reply, if there is none. */
        public Optional<String> error() {
            if (exchange.failure() != null) {
                return Optional.of(exchange.failure().message());
            }
            return Optional.ofNullable(exchange.status())
                    .filter(status -> status / 100 != 2)
                    .map(status -> "HTTP " + status + ": "
                            + new String(exchange.reply().bytes(), UTF_8));
        }

        /** The messages that are new since the request before, whose messages were {@code earlier}. */
        public List<Said> since(List<Said> earlier) {
            int shared = 0;
            while (shared < Math.min(earlier.size(), messages.size() - 1)
                    && earlier.get(shared).equals(messages.get(shared))) {
                shared++;
            }
            // The model's own last reply comes back in the next request.
            boolean echo = shared > 0
                    && shared == earlier.size()
                    && messages.get(shared).role().equals("assistant");
            return messages.subList(echo ? shared + 1 : shared, messages.size());
        }
    }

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
                .map(exchange -> Turn.of(exchange, usage.get(exchange.ticket())))
                .toList();
        TrialJudgments graded = TrialJudgments.of(trial, gradings);
        String arm = result.manifest().definition().arms().get(trial.arm() - 1).name();
        Attempt attempt = history.attempt();
        Scenario declared = result.scenario(trial);
        return new Transcript(
                trial,
                arm,
                attempt == null ? declared : attempt.met(declared),
                attempt,
                !result.stages().needs(trial),
                turns,
                history.evidence(),
                graded.judgments(),
                graded.testOutput());
    }
}
