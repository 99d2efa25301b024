package dev.study.evaluator.internal.admission;

import dev.study.evaluator.Fault;
import dev.study.evaluator.internal.rules.RequirementsDocument;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A judge's answer that asks for more evidence instead of proposing a verdict. With any {@code faults} it has no needs.
 */
public record EvidenceRequest(List<RequestedEvidence> needs, List<Fault> faults) {
    private static final String FORMAT = "evidence-request-v2";
    private static final int MOST = 80;

    /**
     * Nothing when the answer is of another format. The needs are numbered after those that the evaluation already has.
     */
    public static Optional<EvidenceRequest> read(String answer, EvaluationState state) {
        AgentAnswerJson whole = AgentAnswerJson.of(answer);
        if (!whole.json().path("format").stringValueOpt().equals(Optional.of(FORMAT))) {
            return Optional.empty();
        }
        List<RequestedEvidence> needs = new ArrayList<>();
        for (AgentAnswerJson item :
                whole.only("format", "requests").get("requests").items()) {
            item.only("sourceId", "expectation", "missingEvidence");
            needs.add(new RequestedEvidence(
                    "need:" + (state.needs().size() + needs.size() + 1),
                    item.get("sourceId")
                            .source(state)
                            .map(RequirementsDocument::id)
                            .orElse(""),
                    item.get("expectation").text(),
                    item.get("missingEvidence").text()));
        }
        if (needs.isEmpty() || needs.size() > MOST) {
            whole.get("requests").fault("format", "must list from 1 to " + MOST + " requests");
        }
        return Optional.of(
                new EvidenceRequest(whole.faults().isEmpty() ? needs : List.of(), List.copyOf(whole.faults())));
    }
}
