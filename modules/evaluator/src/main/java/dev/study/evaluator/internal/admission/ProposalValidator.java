package dev.study.evaluator.internal.admission;

import dev.study.core.internal.io.Json;
import dev.study.evaluator.Decision.Assessment;
import dev.study.evaluator.Decision.Diagnostic;
import dev.study.evaluator.Fault;
import dev.study.evaluator.Judgment;
import dev.study.evaluator.internal.rules.Obligation;
import dev.study.evaluator.internal.rules.ObligationGraph;
import dev.study.evaluator.internal.rules.RequirementsDocument;
import dev.study.spi.internal.Text;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Validates a judge's proposed verdict against the obligations and the recorded facts; this step is called admission.
 * It checks structure, not truth, and is the same for a draft and the final.
 */
public final class ProposalValidator {
    static final String FORMAT = "compact-v2";

    private final AgentAnswerJson proposal;
    private final EvaluationState state;
    private final ProposedObligations outline;
    private final ObligationGraph graph;
    private final Map<String, Assessment> leaves = new LinkedHashMap<>();
    private final Map<String, ProposedLeafJudgment> claims = new LinkedHashMap<>();
    private final Map<String, String> described = new HashMap<>();
    private final Map<String, List<String>> ownSoundness = new HashMap<>();
    private final Map<String, List<String>> findingsSoundness = new HashMap<>();
    private final List<Diagnostic> bars = new ArrayList<>();

    private ProposalValidator(AgentAnswerJson proposal, EvaluationState state) {
        this.proposal = proposal;
        this.state = state;
        outline = new ProposedObligations(proposal.get("obligations"), state);
        graph = outline.graph();
        state.checked().forEach(leaf -> leaves.put(leaf.id(), leaf));
    }

    public static ValidatedProposal of(String answer, EvaluationState state) {
        return of(AgentAnswerJson.of(answer), state);
    }

    static ValidatedProposal of(AgentAnswerJson proposal, EvaluationState state) {
        if (proposal.json().isObject()) {
            proposal.get("format").choice(FORMAT);
        }
        if (!proposal.faults().isEmpty()) {
            return ValidatedProposal.refused(proposal.faults());
        }
        proposal.only(
                "format",
                "judgment",
                "obligations",
                "claims",
                "findings",
                "sourceReviews",
                "needReviews",
                "limitations",
                "ambiguities",
                "preconditions");
        return new ProposalValidator(proposal, state).admit();
    }

    private ValidatedProposal admit() {
        Judgment judgment = proposal.get("judgment").judgment();
        readClaims();
        if (!graph.faults().isEmpty()) {
            return ValidatedProposal.refused(proposal.faults());
        }
        Map<String, Judgment> folded = fold();
        readFindings(folded);
        reviewSources(judgment);
        reviewNeeds(judgment, folded);
        List<String> ambiguities = remarks("ambiguities");
        ambiguities.forEach(words ->
                blockPass(judgment, proposal.get("ambiguities"), "ambiguity", "a requirement is ambiguous: " + words));
        requireFold(judgment, folded);
        if (state.grouped()) {
            graph.obligations().stream()
                    .filter(each -> each.leaf()
                            && folded.get(each.id()) != Judgment.NOT_APPLICABLE
                            && !leaves.containsKey(each.id()))
                    .forEach(each -> proposal.get("claims")
                            .fault(
                                    "uncompared",
                                    "with groups every leaf needs a claim, and " + Text.quote(each.id())
                                            + " has none"));
        }
        List<Diagnostic> notes = new ArrayList<>();
        remarks("limitations").forEach(words -> notes.add(new Diagnostic("limitation", words)));
        List<Fault> doubts =
                downgradeDoubtfulFailures(ProposedLeafJudgment.soundness(proposal.get("preconditions"), state));
        if (proposal.faults().isEmpty()) {
            // A doubt may have taken away the one failure that had a finding.
            Map<String, Judgment> standing = fold();
            requireExecution(standing);
            if (graph.verdict(standing) == Judgment.FAIL) {
                requireFinding(standing);
            }
        }
        if (!proposal.faults().isEmpty()) {
            return new ValidatedProposal(
                    List.copyOf(proposal.faults()),
                    doubts,
                    Judgment.INDETERMINATE,
                    graph,
                    List.of(),
                    List.of(),
                    List.of());
        }
        Judgment verdict = graph.verdict(fold());
        if (verdict == Judgment.FAIL) {
            notes.addAll(bars);
        }
        return new ValidatedProposal(
                List.of(),
                doubts,
                verdict == judgment ? verdict : Judgment.INDETERMINATE,
                graph,
                List.copyOf(leaves.values()),
                List.copyOf(bars),
                notes);
    }

    private Map<String, Judgment> fold() {
        return graph.fold(leaves.values().stream().collect(Collectors.toMap(Assessment::id, Assessment::judgment)));
    }

    private void readClaims() {
        Set<String> seen = new HashSet<>();
        var citations = new CitationChecker(proposal.get("claims").json(), state);
        for (AgentAnswerJson item : proposal.get("claims").items()) {
            AgentAnswerJson id = item.only("obligationId", "judgment", "evidence", "reasoning", "preconditions")
                    .get("obligationId");
            Obligation leaf = outline.named(id).orElse(null);
            if (leaf == null) {
                continue;
            }
            ProposedLeafJudgment claim = ProposedLeafJudgment.read(item, leaf, state, citations);
            if (item.get("preconditions").present()) {
                ownSoundness.put(leaf.id(), ProposedLeafJudgment.soundness(item.get("preconditions"), state));
            }
            Assessment checked = leaves.get(leaf.id());
            if (!leaf.leaf()) {
                id.fault("obligation", Text.quote(leaf.id()) + " is no leaf; claim its children, and Study folds them");
            } else if (!seen.add(leaf.id())) {
                id.fault("obligation", Text.quote(leaf.id()) + " has two claims");
            } else if (checked == null) {
                claims.put(leaf.id(), claim);
                leaves.put(leaf.id(), claim.assessment());
            } else if (checked.judgment() != claim.assessment().judgment()) {
                item.get("judgment")
                        .fault(
                                "overruled",
                                "the declared check of " + Text.quote(leaf.id()) + " found " + checked.judgment()
                                        + ", and a claim cannot overrule it");
            }
        }
    }

    private void addSoundnessEvidence(String leaf, List<String> refs) {
        findingsSoundness.computeIfAbsent(leaf, unused -> new ArrayList<>()).addAll(refs);
    }

    private void readFindings(Map<String, Judgment> folded) {
        Set<String> ids = new HashSet<>();
        for (AgentAnswerJson item : proposal.get("findings").items()) {
            if (!ids.add(item.only("id", "obligationIds", "description", "preconditions")
                    .get("id")
                    .text())) {
                item.get("id").fault("finding", "is the id of two findings");
            }
            String description = item.get("description").text();
            List<String> sound = ProposedLeafJudgment.soundness(item.get("preconditions"), state);
            List<AgentAnswerJson> named = item.get("obligationIds").items();
            if (named.isEmpty()) {
                item.get("obligationIds").fault("finding", "must name the leaf that failed");
            }
            for (AgentAnswerJson id : named) {
                outline.named(id).ifPresent(obligation -> {
                    if (folded.get(obligation.id()) != Judgment.FAIL) {
                        id.fault("finding", Text.quote(obligation.id()) + " did not fail, so it has no finding");
                    }
                    described.merge(obligation.id(), description, (first, second) -> first + "; " + second);
                    if (item.get("preconditions").present()) {
                        addSoundnessEvidence(obligation.id(), sound);
                    }
                });
            }
        }
    }

    private void reviewSources(Judgment judgment) {
        Map<String, Boolean> complete = new HashMap<>();
        for (AgentAnswerJson item : proposal.get("sourceReviews").items()) {
            String id = item.only("sourceId", "complete", "reasoning")
                    .get("sourceId")
                    .text();
            if (state.target(id).isEmpty()) {
                item.get("sourceId").fault("source", "there is no source " + Text.quote(id));
            }
            complete.merge(id, item.get("complete").flag(), Boolean::logicalAnd);
        }
        for (RequirementsDocument target : state.targets()) {
            if (target.binding() && !complete.getOrDefault(target.id(), false)) {
                blockPass(
                        judgment,
                        proposal.get("sourceReviews"),
                        "unreviewed",
                        "the source " + target.id() + " was not completely reviewed");
            }
        }
    }

    private void reviewNeeds(Judgment judgment, Map<String, Judgment> folded) {
        Map<String, String> dispositions = new HashMap<>();
        for (AgentAnswerJson item : proposal.get("needReviews").items()) {
            String ref = item.only("needRef", "disposition", "reasoning")
                    .get("needRef")
                    .text();
            String disposition = item.get("disposition").choice("unresolved", "addressed", "not-required");
            Optional<RequestedEvidence> need = state.need(ref);
            Judgment found = need.flatMap(outline::answering).map(folded::get).orElse(Judgment.INDETERMINATE);
            if (need.isEmpty()) {
                item.get("needRef").fault("need", "there is no need " + Text.quote(ref));
            } else if (dispositions.put(ref, disposition) != null) {
                item.get("needRef").fault("need", ref + " is reviewed twice");
            } else if (disposition.equals("addressed") && found != Judgment.PASS && found != Judgment.FAIL) {
                item.get("disposition")
                        .fault(
                                "need",
                                "addressed takes an obligation with the needRef " + ref
                                        + " that passes or fails on evidence");
            } else if (disposition.equals("not-required") && found != Judgment.NOT_APPLICABLE) {
                item.get("disposition")
                        .fault(
                                "need",
                                "not-required takes an obligation with the needRef " + ref
                                        + " under a conditional that does not apply");
            }
        }
        for (RequestedEvidence need : state.needs()) {
            if (dispositions.getOrDefault(need.ref(), "unresolved").equals("unresolved")) {
                blockPass(
                        judgment,
                        proposal.get("needReviews"),
                        "unresolved",
                        need.ref() + " is unresolved: " + need.expectation());
            }
        }
    }

    private List<String> remarks(String key) {
        return proposal.get(key).items().stream()
                .map(item -> Json.text(item.json()))
                .toList();
    }

    private void blockPass(Judgment judgment, AgentAnswerJson at, String code, String why) {
        bars.add(new Diagnostic(code, why));
        if (judgment == Judgment.PASS) {
            at.fault(code, "there is no pass while " + why);
        }
    }

    private void requireFold(Judgment judgment, Map<String, Judgment> folded) {
        Judgment verdict = graph.verdict(folded);
        boolean withheld = verdict == Judgment.PASS && judgment == Judgment.INDETERMINATE && !bars.isEmpty();
        if (judgment != verdict && !withheld) {
            proposal.get("judgment")
                    .fault(
                            "fold",
                            "the claims fold to " + verdict + ", not " + judgment
                                    + "; a leaf without a claim is indeterminate");
        } else if (judgment == Judgment.FAIL) {
            requireFinding(folded);
        }
    }

    /**
     * Refuses a parent with mode execution that passes on file reads alone. A leaf's own mode is checked where its
     * claim is read.
     */
    private void requireExecution(Map<String, Judgment> folded) {
        Set<String> passed = folded.keySet().stream()
                .filter(id -> folded.get(id) == Judgment.PASS)
                .collect(Collectors.toSet());
        List<String> run = leaves.values().stream()
                .filter(leaf -> passed.contains(leaf.id())
                        && leaf.evidence().stream()
                                .flatMap(ref -> state.fact(ref).stream())
                                .anyMatch(fact -> !fact.onlyReads()))
                .map(Assessment::id)
                .toList();
        Set<String> shown = Set.copyOf(graph.withAncestors(run, passed));
        graph.obligations().stream()
                .filter(each ->
                        !each.leaf() && each.execution() && passed.contains(each.id()) && !shown.contains(each.id()))
                .forEach(each -> proposal.get("claims").fault("unsupported", ProposedLeafJudgment.onlyRead(each)));
    }

    private void requireFinding(Map<String, Judgment> folded) {
        if (graph.deciding(Judgment.FAIL, folded).stream()
                .noneMatch(id -> graph.get(id).leaf() && (described.containsKey(id) || !claims.containsKey(id)))) {
            proposal.get("findings")
                    .fault("finding", "a fail needs a finding on a leaf whose failure makes a root fail");
        }
    }

    /**
     * Gives each failed leaf its finding's description as its reason. If the environment may be what failed, the leaf
     * becomes indeterminate instead.
     */
    private List<Fault> downgradeDoubtfulFailures(List<String> soundForAll) {
        List<Fault> doubts = new ArrayList<>();
        claims.forEach((id, claim) -> {
            Assessment leaf = claim.assessment();
            if (leaf.judgment() != Judgment.FAIL) {
                return;
            }
            // The nearest preconditions stand: a general assurance cannot lift a doubt about this very claim.
            boolean sound = claim.doubts().isEmpty()
                    || ownSoundness.getOrDefault(id, findingsSoundness.getOrDefault(id, soundForAll)).stream()
                            .anyMatch(ref -> !claim.doubts().containsKey(ref));
            if (sound) {
                leaves.put(
                        id,
                        new Assessment(id, Judgment.FAIL, described.getOrDefault(id, leaf.reason()), leaf.evidence()));
            } else {
                String why = claim.doubts().values().iterator().next() + ", and the environment may be at fault";
                leaves.put(id, new Assessment(id, Judgment.INDETERMINATE, why, leaf.evidence()));
                doubts.add(
                        new Fault(
                                claim.at().get("preconditions").place(),
                                "preconditions",
                                why
                                        + "; this counts as indeterminate without {status: satisfied, reasoning, evidenceIds} citing another fact"));
            }
        });
        return doubts;
    }
}
