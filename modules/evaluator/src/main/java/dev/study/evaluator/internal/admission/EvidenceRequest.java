package dev.study.evaluator.internal.admission;

import dev.study.evaluator.Fault;
import dev.study.evaluator.internal.rules.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A reviewer's answer that asks for more evidence. With any {@code faults} it has no needs. */
public record EvidenceRequest(List<Need> needs, List<Fault> faults) {
    private static final String FORMAT = "evidence-request-v2";
    private static final int MOST = 80;

    /** Nothing when the answer is of another format. The needs are numbered after the docket's. */
    public static Optional<EvidenceRequest> read(String answer, Docket docket) {
        Part whole = Part.of(answer);
        if (!whole.json().path("format").stringValueOpt().equals(Optional.of(FORMAT))) {
            return Optional.empty();
        }
        List<Need> needs = new ArrayList<>();
        for (Part item : whole.only("format", "requests").get("requests").items()) {
            item.only("sourceId", "expectation", "missingEvidence");
            needs.add(new Need(
                    "need:" + (docket.needs().size() + needs.size() + 1),
                    item.get("sourceId").source(docket).map(Target::id).orElse(""),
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
