package dev.study.evaluator.internal.run;

import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.SecretRedactor;
import dev.study.evaluator.Decision.Assessment;
import dev.study.evaluator.Judgment;
import dev.study.evaluator.internal.manifest.CheckStep;
import dev.study.evaluator.internal.manifest.StepExpectation;
import dev.study.evaluator.internal.observe.DeliveryObserver;
import dev.study.evaluator.internal.observe.ObservedFact;
import dev.study.evaluator.internal.request.ObservationRefusedException;
import dev.study.evaluator.internal.request.ObservationRequest;
import dev.study.grading.Verdict;
import dev.study.grading.internal.assertion.Finding;
import dev.study.spi.internal.Text;
import java.net.HttpURLConnection;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/** Runs a declared check, and compares each fact with what was expected of it. */
final class DeclaredCheckRunner {
    private final DeliveryObserver observer;
    private final SecretRedactor secrets;

    DeclaredCheckRunner(DeliveryObserver observer, SecretRedactor secrets) {
        this.observer = observer;
        this.secrets = secrets;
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
            if (seen.voided().isPresent()) {
                return new Assessment(id, Judgment.INDETERMINATE, seen.voided().get(), evidence);
            }
            evidence.add(seen.fact().ref());
            Optional<Finding> shortfall = compare(step, seen);
            seen.requireNothingMissing(shortfall.isEmpty());
            if (shortfall.isPresent()) {
                boolean doubtful = observer.workLost() && !(step.request() instanceof ObservationRequest.ReadFile);
                boolean failed = shortfall.get().verdict() == Verdict.UNSUCCESSFUL && !doubtful;
                String reason = seen.fact().ref() + " " + shortfall.get().reason()
                        + (doubtful ? ", perhaps for lack of what a void action had made" : "");
                return new Assessment(id, failed ? Judgment.FAIL : Judgment.INDETERMINATE, reason, evidence);
            }
        }
        return new Assessment(id, Judgment.PASS, "every expectation held", evidence);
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
            // A reason quotes only the start of a text, and half a secret would not be masked.
            String reason = secrets.foundIn(Json.text(seen.content().path(expectation.part())))
                    ? "not as expected"
                    : finding.reason();
            var worded = new Finding(finding.verdict(), expectation.part() + ": " + reason, List.of(), null);
            if (finding.verdict() == Verdict.UNSUCCESSFUL) {
                return Optional.of(worded);
            }
            if (finding.verdict() == Verdict.UNKNOWN) {
                unknown = Optional.of(worded);
            }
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
