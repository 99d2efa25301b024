package dev.study.evaluator.internal.manifest;

import static java.util.Objects.requireNonNull;

import dev.study.core.internal.io.Json;
import dev.study.evaluator.Judgment;
import dev.study.evaluator.internal.request.ObservationRequest;
import dev.study.evaluator.internal.request.ObservationRequestReader;
import dev.study.evaluator.internal.rules.Obligation;
import dev.study.evaluator.internal.rules.ObligationGraph;
import dev.study.evaluator.internal.rules.ObligationGroup;
import dev.study.evaluator.internal.rules.RequirementsDocument;
import dev.study.grading.internal.assertion.AssertionReader;
import dev.study.process.internal.services.ServiceValueReader;
import dev.study.spi.Node;
import dev.study.spi.internal.Text;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads a manifest's obligations, with their checks and groups. */
final class ObligationReader {
    private static final int MOST = 5_000;

    private final Map<String, RequirementsDocument> targets;
    private final ObservationRequestReader requests;
    private final AssertionReader assertions;
    private final Map<String, List<CheckStep>> checks = new LinkedHashMap<>();

    ObligationReader(
            Map<String, RequirementsDocument> targets, ObservationRequestReader requests, AssertionReader assertions) {
        this.targets = targets;
        this.requests = requests;
        this.assertions = assertions;
    }

    ObligationGraph read(Node list) {
        if (list.items().size() > MOST) {
            list.problem(
                    "there are more obligations than the limit of " + Text.count(MOST, "obligation"),
                    "split the manifest");
            return new ObligationGraph(List.of());
        }
        Map<String, Node> places = new HashMap<>();
        List<Obligation> obligations = new ArrayList<>();
        for (Node item : list.items()) {
            Obligation obligation = obligation(item);
            places.put(obligation.id(), item);
            if (!obligation.id().isEmpty()) {
                obligations.add(obligation);
            }
        }
        var graph = new ObligationGraph(obligations);
        graph.faults().forEach(fault -> requireNonNull(places.get(fault.id())).problem(fault.what(), fault.fix()));
        if (graph.faults().isEmpty()) {
            Map<String, Judgment> onReads = graph.fold(checks.entrySet().stream()
                    .filter(check -> onlyReads(check.getValue()))
                    .collect(Collectors.toMap(Map.Entry::getKey, check -> Judgment.PASS)));
            obligations.stream()
                    .filter(each -> !each.leaf() && each.execution() && onReads.get(each.id()) == Judgment.PASS)
                    .forEach(each -> refuseReads(requireNonNull(places.get(each.id()))));
        }
        return graph;
    }

    private static boolean onlyReads(List<CheckStep> steps) {
        return !steps.isEmpty()
                && steps.stream().allMatch(step -> step.request() instanceof ObservationRequest.ReadFile);
    }

    private static void refuseReads(Node node) {
        node.problem("with mode: execution, reading files is not enough", "add a step that runs the delivery");
    }

    Map<String, List<CheckStep>> checks() {
        return checks;
    }

    private Obligation obligation(Node node) {
        node.only(
                "id", "kind", "children", "sourceId", "quote", "expectation", "mode", "applicable", "reason", "check");
        String id = ServiceValueReader.id(node);
        String word = node.get("kind")
                .choice(
                        node.has("kind") && node.has("children") ? "all" : "leaf",
                        List.of("leaf", "all", "any", "conditional"));
        Obligation.Kind kind = Obligation.Kind.valueOf(word.toUpperCase(Locale.ROOT));
        boolean execution = node.get("mode")
                .choice("static", List.of("static", "execution"))
                .equals("execution");
        if (kind == Obligation.Kind.LEAF && !node.has("expectation")) {
            node.required("quote", "\"the target's own words\"");
        }
        if (node.has("check") && kind != Obligation.Kind.LEAF) {
            node.get("check").problem("only a leaf has a check", "move it to a child of " + Text.quote(id));
        } else if (node.has("check")) {
            checks.put(id, check(node.get("check"), execution));
        }
        if (node.has("reason") && !node.has("applicable")) {
            node.get("reason")
                    .problem("a reason explains applicable, which is not given", "add applicable, or remove reason");
        }
        return new Obligation(
                id,
                kind,
                node.get("children").texts(),
                source(node),
                node.get("quote").text().orElse(null),
                node.get("expectation").text().orElse(null),
                execution,
                node.has("applicable")
                        ? new Obligation.Applicability(
                                node.get("applicable").flag(true),
                                node.get("reason").text(""))
                        : null);
    }

    private String source(Node node) {
        Node reference = targets.size() > 1
                ? node.required("sourceId", targets.keySet().iterator().next())
                : node.get("sourceId");
        String id =
                reference.text(targets.size() == 1 ? targets.keySet().iterator().next() : "");
        RequirementsDocument target = targets.get(id);
        if (target == null) {
            if (reference.present() && !targets.isEmpty()) {
                reference.problem("there is no target " + Text.quote(id), Node.suggest(id, targets.keySet()));
            }
            return id;
        }
        if (!target.binding()) {
            reference.problem(
                    "the target " + Text.quote(id) + " has the authority " + target.authority()
                            + ", so it does not bind",
                    target.authority().equals("commitment")
                            ? "add includeCommitments: true, or remove the obligation"
                            : "remove the obligation, or confirm the target with authority: confirmed");
        }
        // A target that could not be read has had its own message.
        node.get("quote")
                .text()
                .filter(quote -> !target.text().isEmpty() && !target.holds(quote))
                .ifPresent(quote -> node.get("quote")
                        .problem(
                                Text.quote(quote) + " does not occur in the target " + Text.quote(id),
                                "copy the words exactly as they are there"));
        return id;
    }

    private List<CheckStep> check(Node node, boolean execution) {
        List<Node> items = node.json().isArray() ? node.items() : List.of(node);
        List<CheckStep> steps = new ArrayList<>();
        for (Node item : items) {
            item.only(Stream.concat(ObservationRequestReader.PROBES.stream(), Stream.of("expect"))
                    .toList());
            ObservationRequestReader.channel(item, ObservationRequestReader.PROBES)
                    .ifPresent(body -> {
                        List<ObservationRequest> parts = requests.readAll(body);
                        parts.subList(0, parts.size() - 1)
                                .forEach(request -> steps.add(new CheckStep(request, List.of())));
                        steps.add(new CheckStep(
                                parts.get(parts.size() - 1),
                                StepExpectation.read(item.get("expect"), body.name(), assertions)));
                    });
        }
        List<ObservationRequest.Browse> browsing = steps.stream()
                .map(CheckStep::request)
                .filter(ObservationRequest.Browse.class::isInstance)
                .map(ObservationRequest.Browse.class::cast)
                .toList();
        boolean expects = items.stream()
                .anyMatch(
                        item -> item.has("expect") && !item.get("expect").json().equals(Json.object()));
        if (!expects
                && browsing.stream()
                        .noneMatch(step -> List.of("wait", "download").contains(step.action()))) {
            node.problem(
                    "the check expects nothing, so any delivery would pass it", "add expect, as in expect: {exit: 0}");
        }
        if (!browsing.isEmpty() && !browsing.get(0).action().equals("navigate")) {
            node.problem("each check starts with no page open", "begin with {browser: {action: navigate, path: /}}");
        }
        if (execution && onlyReads(steps)) {
            refuseReads(node);
        }
        return steps;
    }

    static List<ObligationGroup> groups(Node list, ObligationGraph graph) {
        Map<String, ObligationGroup> views = new LinkedHashMap<>();
        Set<String> roots = new LinkedHashSet<>(graph.roots());
        for (Node item : list.items()) {
            String id = ServiceValueReader.id(item.only("id", "label", "rootIds"));
            Node members = item.required("rootIds", "[an-obligation]");
            if (members.json().isArray() && members.items().isEmpty()) {
                members.problem("the group is empty", "list its root obligations");
            }
            for (Node member : members.items()) {
                if (!roots.contains(member.text(""))) {
                    member.problem(
                            Text.quote(member.text("")) + " is not a root obligation",
                            Node.suggest(member.text(""), roots));
                }
            }
            if (views.put(id, new ObligationGroup(id, item.get("label").text(id), members.texts())) != null) {
                item.problem("two groups have the id " + Text.quote(id), "give each its own");
            }
        }
        return List.copyOf(views.values());
    }
}
