package dev.study.evaluator.internal.run;

import dev.study.core.internal.io.Json;
import dev.study.evaluator.Decision.Assessment;
import dev.study.evaluator.Judgment;
import dev.study.evaluator.internal.manifest.CheckStep;
import dev.study.evaluator.internal.manifest.StepExpectation;
import dev.study.evaluator.internal.observe.DeliveryObserver;
import dev.study.evaluator.internal.observe.ObservedFact;
import dev.study.evaluator.internal.request.ObservationRefusedException;
import dev.study.evaluator.internal.request.ObservationRequest;
import dev.study.evaluator.internal.request.ProbeResult;
import dev.study.evaluator.internal.store.EvaluationWriter;
import dev.study.grading.Verdict;
import dev.study.grading.internal.assertion.Finding;
import dev.study.spi.internal.Text;
import java.net.HttpURLConnection;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/** Runs a declared check, and compares each fact with what was expected of it. */
final class DeclaredCheckRunner {
    private static final int SHOWN_OF_ERRORS = 600;

    private final DeliveryObserver observer;
    private final EvaluationWriter writer;

    DeclaredCheckRunner(DeliveryObserver observer, EvaluationWriter writer) {
        this.observer = observer;
        this.writer = writer;
    }

    /** Whether the evaluation can go on after it. */
    static boolean recoverable(ObservationRefusedException refusal) {
        return Set.of(
                        ObservationRefusedException.Code.INVALID,
                        ObservationRefusedException.Code.UNAVAILABLE,
                        ObservationRefusedException.Code.FENCED)
                .contains(refusal.code());
    }

    /** Later steps rely on earlier ones, so the first that does not hold ends the check. */
    Assessment run(String id, List<CheckStep> steps) throws ObservationRefusedException {
        observer.startAfresh();
        List<String> evidence = new ArrayList<>();
        for (CheckStep step : steps) {
            ObservedFact seen;
            try {
                seen = observer.observe(step.request());
            } catch (ObservationRefusedException refusal) {
                if (!recoverable(refusal)) {
                    throw refusal;
                }
                return new Assessment(id, Judgment.INDETERMINATE, refusal.getMessage(), evidence);
            }
            if (seen.inconclusive().isPresent()) {
                return new Assessment(
                        id,
                        Judgment.INDETERMINATE,
                        seen.inconclusive().get() + errors(writer.content(seen.fact())),
                        evidence);
            }
            evidence.add(seen.fact().ref());
            Optional<Finding> shortfall = compare(step, seen);
            seen.requireNothingMissing(shortfall.isEmpty());
            if (shortfall.isPresent()) {
                boolean doubtful = observer.workLost() && !(step.request() instanceof ObservationRequest.ReadFile);
                boolean failed = shortfall.get().verdict() == Verdict.UNSUCCESSFUL && !doubtful;
                String reason = seen.fact().ref() + " " + shortfall.get().reason()
                        + (doubtful ? ", perhaps for lack of what a void action had made" : "");
                JsonNode stored = writer.content(seen.fact());
                // What was blocked cannot have changed the status of the page itself.
                if (stored.has(ProbeResult.BLOCKED) && failure(stored).isEmpty()) {
                    failed = false;
                    reason += ", perhaps since the sandbox kept the page from "
                            + Text.quote(
                                    stored.path(ProbeResult.BLOCKED).path(0).asString());
                }
                return new Assessment(
                        id, failed ? Judgment.FAIL : Judgment.INDETERMINATE, reason + errors(stored), evidence);
            }
        }
        return new Assessment(id, Judgment.PASS, "every expectation held", evidence);
    }

    /** The end of what the programs and the page complained of, which usually names the cause. */
    private static String errors(JsonNode stored) {
        var words = new StringBuilder();
        for (String part : List.of("stderr", "consoleErrors", "failedRequests", ProbeResult.SERVICE_OUTPUT)) {
            JsonNode value = stored.path(part);
            String text = value.isArray()
                    ? value.valueStream().map(Json::text).collect(Collectors.joining("\n"))
                    : value.asString("").strip();
            if (!text.isEmpty()) {
                int from = Math.max(0, text.length() - SHOWN_OF_ERRORS);
                words.append("; ").append(part).append(from > 0 ? ": ..." : ": ");
                words.append(Text.line(Text.wellFormed(text.substring(from))));
            }
        }
        return words.toString();
    }

    private Optional<Finding> compare(CheckStep step, ObservedFact seen) {
        if (seen.unmet().isPresent()) {
            return Optional.of(Finding.of(false, "shows that " + seen.unmet().get()));
        }
        if (step.expectations().isEmpty()) {
            return failure(seen.content())
                    .map(what -> Finding.of(false, "shows " + what + ", and a step with no expect must succeed"));
        }
        Optional<Finding> unknown = Optional.empty();
        for (StepExpectation expectation : step.expectations()) {
            Finding finding = expectation.judge(seen.content());
            if (finding.verdict() == Verdict.ACHIEVED) {
                continue;
            }
            // An assertion's own reason quotes the text unmasked.
            JsonNode stored = expectation.valueIn(writer.content(seen.fact()));
            String reason = Json.text(stored).equals(Json.text(expectation.valueIn(seen.content())))
                    ? finding.reason()
                    : Text.quote(Json.text(stored)) + " is not as expected";
            var worded = new Finding(finding.verdict(), expectation.part() + ": " + reason, List.of(), null);
            if (finding.verdict() == Verdict.UNSUCCESSFUL) {
                return Optional.of(worded);
            }
            unknown = Optional.of(worded);
        }
        return unknown;
    }

    private static Optional<String> failure(JsonNode content) {
        if (content.path("exit").asInt(0) != 0) {
            return Optional.of("the exit status " + content.path("exit"));
        }
        if (content.path("status").asInt(0) >= HttpURLConnection.HTTP_BAD_REQUEST) {
            return Optional.of("the status " + content.path("status"));
        }
        return content.path("exists").asBoolean(true)
                ? Optional.empty()
                : Optional.of(
                        "that there is no " + Text.quote(content.path("path").asString()));
    }
}
