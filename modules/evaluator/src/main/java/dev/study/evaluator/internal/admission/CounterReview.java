package dev.study.evaluator.internal.admission;

import dev.study.evaluator.Fault;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A second reader's answer to an admitted pass or fail.
 *
 * @param offered what admission makes of the fail that it offers, if it offers one
 */
public record CounterReview(
        boolean upholds, String reasoning, @Nullable Admitted offered, List<Fault> faults) {
    public static CounterReview read(String answer, Docket docket) {
        Part whole = Part.of(answer);
        if (!whole.faults().isEmpty()) {
            return new CounterReview(false, "", null, List.copyOf(whole.faults()));
        }
        if (whole.json().path("format").stringValueOpt().equals(Optional.of(Admission.FORMAT))) {
            return new CounterReview(false, "it offers a proposal of its own", offer(whole, docket), List.of());
        }
        whole.only("format", "disposition", "reasoning", "proposal")
                .get("format")
                .choice("counter-review-v1");
        boolean upholds =
                whole.get("disposition").choice("doubt", "uphold", "challenge").equals("uphold");
        String reasoning = whole.get("reasoning").text();
        Part proposal = whole.get("proposal");
        return new CounterReview(
                upholds && !proposal.present(),
                reasoning,
                proposal.present() ? offer(proposal, docket) : null,
                List.copyOf(whole.faults()));
    }

    private static Admitted offer(Part given, Docket docket) {
        var proposal = new Part(given.json(), given.place(), new ArrayList<>());
        proposal.get("judgment").choice("fail");
        return Admission.of(proposal, docket);
    }

    public List<Fault> diagnostics() {
        return offered == null
                ? faults
                : Stream.concat(faults.stream(), offered.diagnostics().stream()).toList();
    }
}
