package dev.study.evaluator.internal.admission;

import dev.study.evaluator.Fault;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A second judge turn's answer to an admitted pass or fail: it upholds the verdict, doubts it or challenges it.
 *
 * @param offered what admission makes of the fail that it offers, if it offers one
 */
public record CounterReview(
        boolean upholds, String reasoning, @Nullable ValidatedProposal offered, List<Fault> faults) {
    public static CounterReview read(String answer, EvaluationState state) {
        AgentAnswerJson whole = AgentAnswerJson.of(answer);
        if (!whole.faults().isEmpty()) {
            return new CounterReview(false, "", null, List.copyOf(whole.faults()));
        }
        if (whole.json().path("format").stringValueOpt().equals(Optional.of(ProposalValidator.FORMAT))) {
            return new CounterReview(false, "it offers a proposal of its own", offer(whole, state), List.of());
        }
        whole.only("format", "disposition", "reasoning", "proposal")
                .get("format")
                .choice("counter-review-v1");
        boolean upholds =
                whole.get("disposition").choice("doubt", "uphold", "challenge").equals("uphold");
        String reasoning = whole.get("reasoning").text();
        AgentAnswerJson proposal = whole.get("proposal");
        return new CounterReview(
                upholds && !proposal.present(),
                reasoning,
                proposal.present() ? offer(proposal, state) : null,
                List.copyOf(whole.faults()));
    }

    private static ValidatedProposal offer(AgentAnswerJson given, EvaluationState state) {
        var proposal = new AgentAnswerJson(given.json(), given.place(), new ArrayList<>());
        proposal.get("judgment").choice("fail");
        return ProposalValidator.of(proposal, state);
    }

    public List<Fault> diagnostics() {
        return offered == null
                ? faults
                : Stream.concat(faults.stream(), offered.diagnostics().stream()).toList();
    }
}
