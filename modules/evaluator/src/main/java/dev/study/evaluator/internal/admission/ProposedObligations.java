package dev.study.evaluator.internal.admission;

import dev.study.core.internal.io.Json;
import dev.study.evaluator.internal.rules.Obligation;
import dev.study.evaluator.internal.rules.ObligationGraph;
import dev.study.evaluator.internal.rules.RequirementsDocument;
import dev.study.spi.internal.Text;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.StringNode;

/** Reads the obligations that a proposal adds, and joins them to the caller's in one graph. */
final class ProposedObligations {
    private final EvaluationState state;
    private final Map<String, Obligation> declared = new LinkedHashMap<>();
    private final Map<String, Obligation> all;
    private final Map<String, AgentAnswerJson> places = new HashMap<>();
    private final Map<String, String> answering = new HashMap<>();
    private final ObligationGraph graph;

    ProposedObligations(AgentAnswerJson list, EvaluationState state) {
        this.state = state;
        state.obligations().forEach(obligation -> declared.put(obligation.id(), obligation));
        all = new LinkedHashMap<>(declared);
        list.items().forEach(this::read);
        graph = new ObligationGraph(List.copyOf(all.values()));
        graph.faults()
                .forEach(fault ->
                        places.getOrDefault(fault.id(), list).fault("graph", fault.what() + "; " + fault.fix()));
    }

    ObligationGraph graph() {
        return graph;
    }

    /** The obligation that an id names. */
    Optional<Obligation> named(AgentAnswerJson id) {
        String text = id.text();
        if (!all.containsKey(text) && !text.isBlank()) {
            id.fault("obligation", "there is no obligation " + Text.quote(text));
        }
        return Optional.ofNullable(all.get(text));
    }

    /** The id of the obligation that answers a need. */
    Optional<String> answering(RequestedEvidence need) {
        return Optional.ofNullable(answering.get(need.ref()));
    }

    private void read(AgentAnswerJson item) {
        item.only(
                "id",
                "sourceId",
                "expectation",
                "quote",
                "kind",
                "children",
                "mode",
                "needRef",
                "applicable",
                "reason");
        String id = item.get("id").text();
        if (places.putIfAbsent(id, item) != null) {
            item.get("id").fault("graph", Text.quote(id) + " is the id of two obligations");
            return;
        }
        Obligation callers = declared.get(id);
        Obligation obligation = callers == null ? own(id, item) : restated(callers, item);
        all.put(id, obligation);
        item.get("needRef").optional().ifPresent(ref -> answer(ref, obligation, item));
    }

    private Obligation own(String id, AgentAnswerJson item) {
        Obligation.Kind kind = item.get("kind").present()
                ? Obligation.Kind.valueOf(item.get("kind")
                        .choice("leaf", "all", "any", "conditional")
                        .toUpperCase(Locale.ROOT))
                : Obligation.Kind.LEAF;
        Optional<RequestedEvidence> need =
                item.get("needRef").json().stringValueOpt().flatMap(state::need);
        Optional<RequirementsDocument> source = orElse(item.get("sourceId"), need.map(RequestedEvidence::sourceId))
                .source(state);
        String quote = item.get("quote").optional().orElse(null);
        if (quote != null && source.isPresent() && !source.get().holds(quote)) {
            item.get("quote")
                    .fault(
                            "quote",
                            Text.quote(quote) + " does not occur in "
                                    + source.get().id() + "; copy its words exactly");
        }
        List<String> children = new ArrayList<>();
        for (AgentAnswerJson child : item.get("children").items()) {
            String name = child.text();
            children.add(name);
            // Under an any or a conditional it would no longer be required.
            if (declared.containsKey(name)) {
                child.fault(
                        "altered", Text.quote(name) + " is the caller's, and cannot be put under another obligation");
            }
        }
        AgentAnswerJson expectation = orElse(item.get("expectation"), need.map(RequestedEvidence::expectation));
        return new Obligation(
                id,
                kind,
                children,
                source.map(RequirementsDocument::id).orElse(""),
                quote,
                kind == Obligation.Kind.LEAF && quote == null
                        ? expectation.text()
                        : expectation.optional().orElse(null),
                item.get("mode").present()
                        && item.get("mode").choice("static", "execution").equals("execution"),
                applicability(item));
    }

    private static AgentAnswerJson orElse(AgentAnswerJson given, Optional<String> fallback) {
        return given.present() || fallback.isEmpty()
                ? given
                : new AgentAnswerJson(StringNode.valueOf(fallback.get()), given.place(), given.faults());
    }

    /** The only thing that a judge may add is whether a condition holds, where the caller left that open. */
    private static Obligation restated(Obligation callers, AgentAnswerJson item) {
        JsonNode stated = TurnIndexBuilder.obligation(callers);
        for (String key : List.of("sourceId", "expectation", "quote", "kind", "children", "mode", "applicable")) {
            AgentAnswerJson given = item.get(key);
            boolean open = key.equals("applicable") && callers.applicability() == null;
            if (given.present() && !open && !given.json().equals(stated.path(key))) {
                given.fault(
                        "altered",
                        Text.quote(callers.id())
                                + " is the caller's and cannot be altered; it is implied, so leave it out");
            }
        }
        return callers.applicability() != null
                ? callers
                : new Obligation(
                        callers.id(),
                        callers.kind(),
                        callers.children(),
                        callers.sourceId(),
                        callers.quote(),
                        callers.expectation(),
                        callers.execution(),
                        applicability(item));
    }

    private static Obligation.@Nullable Applicability applicability(AgentAnswerJson item) {
        return item.get("applicable").present()
                ? new Obligation.Applicability(
                        item.get("applicable").flag(),
                        item.get("reason").optional().orElse(""))
                : null;
    }

    private void answer(String ref, Obligation obligation, AgentAnswerJson item) {
        RequestedEvidence need = state.need(ref).orElse(null);
        if (need == null) {
            item.get("needRef").fault("need", "there is no need " + Text.quote(ref));
        } else if (answering.putIfAbsent(ref, obligation.id()) != null) {
            item.get("needRef").fault("need", ref + " is answered by two obligations; put them under one");
        } else if (!need.expectation().equals(obligation.expectation())
                || !need.sourceId().equals(obligation.sourceId())) {
            item.get("expectation")
                    .fault(
                            "need",
                            "must be left out, or be that of " + ref + " unchanged, on the source " + need.sourceId()
                                    + ": " + Json.string(need.expectation()));
        }
    }
}
