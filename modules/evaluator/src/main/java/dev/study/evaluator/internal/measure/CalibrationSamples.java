package dev.study.evaluator.internal.measure;

import dev.study.core.internal.storage.ResultFolder;
import dev.study.evaluator.Judgment;
import dev.study.evaluator.internal.rules.Obligation;
import dev.study.evaluator.internal.rules.ObligationGraph;
import dev.study.spi.Node;
import dev.study.spi.internal.Text;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The samples of a calibration, with their gold verdicts.
 *
 * @param labels where the gold comes from
 */
public record CalibrationSamples(String labels, Map<String, Case> cases) {
    public record Case(GoldVerdicts gold, List<String> tags) {}

    private static final List<String> LABELS = List.of("constructed", "model-labelled", "human-labelled");
    private static final List<String> VERDICTS = List.of("pass", "fail", "indeterminate");

    /** Reads the samples that the setup asks for, and puts what is to be judged of each in {@code items}. */
    static CalibrationSamples read(Node set, EvaluationBatchFile setup, Map<String, DeliveryToEvaluate> items) {
        set.only("format", "labels", "samples").get("format").count(1, ResultFolder.FORMAT, 1);
        String labels = set.required("labels", String.join(" or ", LABELS)).choice("constructed", LABELS);
        Map<String, Node> entries = EvaluationBatchFile.entries(
                set.required("samples", "[{id: first, manifest: first/manifest.yaml, gold: pass}]"), "sample");
        boolean agents = setup.root().has("agents");
        Map<String, Case> cases = new LinkedHashMap<>();
        chosen(entries, setup.root().get("only")).forEach((id, entry) -> {
            entry.only("id", "manifest", "artifact", "tags", "optional", "why", "gold", "leaves", "checks");
            Map<String, Judgment> leaves = new LinkedHashMap<>();
            entry.get("leaves")
                    .members()
                    .forEach((leaf, verdict) ->
                            leaves.put(leaf, verdict(entry.get("leaves").required(leaf, "pass"))));
            var gold = new GoldVerdicts(verdict(entry.required("gold", "pass")), leaves);
            cases.put(id, new Case(gold, entry.get("tags").texts()));
            setup.item(
                            id,
                            entry,
                            manifest -> agents ? manifest : withChecks(manifest, entry.get("checks")),
                            manifest -> requireFitting(gold, entry, manifest.graph()))
                    .ifPresent(item -> items.put(id, item));
        });
        return new CalibrationSamples(labels, cases);
    }

    private static Map<String, Node> chosen(Map<String, Node> entries, Node only) {
        if (!only.present()) {
            Map<String, Node> usual = new LinkedHashMap<>(entries);
            usual.values().removeIf(entry -> entry.get("optional").flag(false));
            return usual;
        }
        Map<String, Set<String>> names = new LinkedHashMap<>();
        entries.forEach((id, entry) -> Stream.concat(Stream.of(id), entry.get("tags").texts().stream())
                .forEach(name ->
                        names.computeIfAbsent(name, unused -> new HashSet<>()).add(id)));
        Set<String> wanted = new HashSet<>();
        for (String name : only.texts()) {
            wanted.addAll(names.getOrDefault(name, Set.of()));
            if (!names.containsKey(name)) {
                only.problem("no sample has the id or tag " + Text.quote(name), Node.suggest(name, names.keySet()));
            }
        }
        if (only.json().isArray() && only.items().isEmpty()) {
            only.problem("\"only\" is empty", "list ids or tags, or remove it");
        }
        Map<String, Node> chosen = new LinkedHashMap<>(entries);
        chosen.keySet().retainAll(wanted);
        return chosen;
    }

    private static Judgment verdict(Node node) {
        return Judgment.valueOf(node.choice("indeterminate", VERDICTS).toUpperCase(Locale.ROOT));
    }

    private static Node withChecks(Node manifest, Node checks) {
        Node obligations = manifest.get("obligations");
        if (checks.members().isEmpty() || !obligations.json().isArray()) {
            return manifest;
        }
        return manifest.with(
                "obligations",
                obligations.listOf(obligations.items().stream()
                        .map(obligation -> {
                            Node check = checks.get(obligation.get("id").text(""));
                            return check.present() ? obligation.with("check", check) : obligation;
                        })
                        .toList()));
    }

    private static void requireFitting(GoldVerdicts gold, Node entry, ObligationGraph graph) {
        List<String> leaves = graph.obligations().stream()
                .filter(Obligation::leaf)
                .map(Obligation::id)
                .toList();
        Stream.of("leaves", "checks")
                .flatMap(key -> entry.get(key).members().values().stream())
                .filter(leaf -> !leaves.contains(leaf.name()))
                .forEach(leaf -> leaf.problem(
                        "the sample's manifest has no leaf " + Text.quote(leaf.name()),
                        leaves.isEmpty() ? "declare it there, under obligations" : Node.suggest(leaf.name(), leaves)));
        if (leaves.containsAll(gold.leaves().keySet())
                && gold.whole() != Judgment.FAIL
                && graph.verdict(graph.fold(gold.leaves())) == Judgment.FAIL) {
            entry.get("gold")
                    .problem(
                            "the gold is " + gold.whole() + ", but that of the leaves makes a fail",
                            "mend one of them");
        }
    }
}
