package dev.study.evaluator.internal.admission;

import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.Text;
import dev.study.evaluator.internal.rules.Graph;
import dev.study.evaluator.internal.rules.Obligation;
import dev.study.evaluator.internal.rules.Target;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** A proposal's obligations, joined to the caller's. */
final class Outline {
    private final Docket docket;
    private final Map<String, Obligation> declared = new LinkedHashMap<>();
    private final Map<String, Obligation> all;
    private final Map<String, Part> places = new HashMap<>();
    private final Map<String, String> answering = new HashMap<>();
    private final Graph graph;

    Outline(Part list, Docket docket) {
        this.docket = docket;
        docket.obligations().forEach(obligation -> declared.put(obligation.id(), obligation));
        all = new LinkedHashMap<>(declared);
        list.items().forEach(this::read);
        graph = new Graph(List.copyOf(all.values()));
        graph.faults()
                .forEach(fault ->
                        places.getOrDefault(fault.id(), list).fault("graph", fault.what() + "; " + fault.fix()));
    }

    Graph graph() {
        return graph;
    }

    /** The obligation that an id names. */
    Optional<Obligation> named(Part id) {
        String text = id.text();
        if (!all.containsKey(text) && !text.isBlank()) {
            id.fault("obligation", "there is no obligation " + Text.quote(text));
        }
        return Optional.ofNullable(all.get(text));
    }

    /** The id of the obligation that answers a need. */
    Optional<String> answering(Need need) {
        return Optional.ofNullable(answering.get(need.ref()));
    }

    private void read(Part item) {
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

    private Obligation own(String id, Part item) {
        Obligation.Kind kind = item.get("kind").present()
                ? Obligation.Kind.valueOf(item.get("kind")
                        .choice("leaf", "all", "any", "conditional")
                        .toUpperCase(Locale.ROOT))
                : Obligation.Kind.LEAF;
        Optional<Target> source = item.get("sourceId").source(docket);
        String quote = item.get("quote").optional().orElse(null);
        if (quote != null && source.isPresent() && !source.get().holds(quote)) {
            item.get("quote")
                    .fault(
                            "quote",
                            Text.quote(quote) + " does not occur in "
                                    + source.get().id() + "; copy its words exactly");
        }
        List<String> children = new ArrayList<>();
        for (Part child : item.get("children").items()) {
            String name = child.text();
            children.add(name);
            // Under an any or a conditional it would no longer be required.
            if (declared.containsKey(name)) {
                child.fault(
                        "altered", Text.quote(name) + " is the caller's, and cannot be put under another obligation");
            }
        }
        Part expectation = item.get("expectation");
        return new Obligation(
                id,
                kind,
                children,
                source.map(Target::id).orElse(""),
                quote,
                kind == Obligation.Kind.LEAF && quote == null
                        ? expectation.text()
                        : expectation.optional().orElse(null),
                item.get("mode").present()
                        && item.get("mode").choice("static", "execution").equals("execution"),
                applicability(item));
    }

    /** The only thing that a judge may add is whether a condition holds, where the caller left that open. */
    private static Obligation restated(Obligation callers, Part item) {
        JsonNode stated = Index.obligation(callers);
        for (String key : List.of("sourceId", "expectation", "quote", "kind", "children", "mode", "applicable")) {
            Part given = item.get(key);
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

    private static Obligation.@Nullable Applicability applicability(Part item) {
        return item.get("applicable").present()
                ? new Obligation.Applicability(
                        item.get("applicable").flag(),
                        item.get("reason").optional().orElse(""))
                : null;
    }

    private void answer(String ref, Obligation obligation, Part item) {
        Need need = docket.need(ref).orElse(null);
        if (need == null) {
            item.get("needRef").fault("need", "there is no need " + Text.quote(ref));
        } else if (answering.putIfAbsent(ref, obligation.id()) != null) {
            item.get("needRef").fault("need", ref + " is answered by two obligations; put them under one");
        } else if (!need.expectation().equals(obligation.expectation())
                || !need.sourceId().equals(obligation.sourceId())) {
            item.get("expectation")
                    .fault(
                            "need",
                            "must be that of " + ref + " unchanged, on the source " + need.sourceId() + ": "
                                    + Json.string(need.expectation()));
        }
    }
}
