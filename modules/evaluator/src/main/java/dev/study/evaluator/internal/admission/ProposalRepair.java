package dev.study.evaluator.internal.admission;

import dev.study.evaluator.Fault;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import tools.jackson.core.JsonPointer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Validates a judge's one attempt to repair a refused proposal. It may change the references and excerpts that were
 * diagnosed, and nothing else.
 */
public final class ProposalRepair {
    static final String REFERENCE = "reference";
    static final String EXCERPT = "excerpt";

    private ProposalRepair() {}

    public static boolean possible(List<Fault> faults) {
        return !faults.isEmpty()
                && faults.stream().allMatch(fault -> List.of(REFERENCE, EXCERPT).contains(fault.code()));
    }

    public static ValidatedProposal admit(String original, String repaired, EvaluationState state) {
        ValidatedProposal first = ProposalValidator.of(original, state);
        List<Fault> faults = first.faults();
        if (faults.isEmpty()) {
            // A replay may find nothing wrong with what once needed the repair.
            return first;
        }
        AgentAnswerJson after = applied(original, repaired);
        if (!possible(faults) || !after.faults().isEmpty()) {
            return ValidatedProposal.refused(possible(faults) ? after.faults() : faults);
        }
        Set<String> free = faults.stream().map(Fault::place).collect(Collectors.toSet());
        compare(AgentAnswerJson.of(original).json(), after, free);
        return after.faults().isEmpty()
                ? ProposalValidator.of(after, state)
                : ValidatedProposal.refused(after.faults());
    }

    /** The proposal that a repair gives. A repair is a JSON Patch of replacements and removals, or the whole proposal again. */
    static AgentAnswerJson applied(String original, String repair) {
        AgentAnswerJson answer = AgentAnswerJson.of(repair);
        if (!answer.json().has("patch")) {
            return answer;
        }
        JsonNode proposal = AgentAnswerJson.of(original).json();
        answer.only("format", "patch").get("format").choice("repair-v1");
        answer.get("patch").items().forEach(change -> apply(change, proposal));
        return new AgentAnswerJson(proposal, "", answer.faults());
    }

    private static void apply(AgentAnswerJson change, JsonNode proposal) {
        boolean removes = change.only("op", "path", "value")
                .get("op")
                .choice("replace", "remove")
                .equals("remove");
        String path = change.get("path").text();
        JsonPointer place = JsonPointer.compile(path.startsWith("/") ? path : "/");
        JsonNode parent = proposal.at(place.head());
        JsonPointer last = place.last();
        if (path.startsWith("/") && parent instanceof ObjectNode object) {
            if (removes) {
                object.remove(last.getMatchingProperty());
            } else {
                object.put(last.getMatchingProperty(), change.get("value").text());
            }
        } else if (parent instanceof ArrayNode list && !removes && list.has(last.getMatchingIndex())) {
            list.set(last.getMatchingIndex(), change.get("value").text());
        } else {
            change.get("path").fault("repair", "must be the place of a diagnostic, and only an excerpt may be removed");
        }
    }

    private static void compare(JsonNode before, AgentAnswerJson after, Set<String> free) {
        if (free.contains(after.place()) || before.equals(after.json())) {
            return;
        }
        if (before.isObject() && after.json().isObject()) {
            Set<String> keys = new LinkedHashSet<>(before.propertyNames());
            keys.addAll(after.json().propertyNames());
            keys.forEach(key -> compare(before.path(key), after.get(key), free));
        } else if (before.isArray()
                && after.json().isArray()
                && before.size() == after.json().size()) {
            List<AgentAnswerJson> items = after.items();
            IntStream.range(0, items.size()).forEach(i -> compare(before.path(i), items.get(i), free));
        } else {
            after.fault(
                    "repair",
                    "was changed, and a repair may change only the references and excerpts that were diagnosed");
        }
    }
}
