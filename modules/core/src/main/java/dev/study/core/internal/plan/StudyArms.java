package dev.study.core.internal.plan;

import dev.study.core.StudyException;
import dev.study.core.internal.plan.ArmMatrix.Combination;
import dev.study.core.result.Manifest;
import dev.study.spi.Node;
import dev.study.spi.internal.Text;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The arms that run, after {@code --model}, each {@code matrix} and {@code --arm}, in that order.
 *
 * @param study the declaration with those arms, each written out
 * @param known the declaration with every arm that a gate may name, whether or not it runs
 * @param levels by arm, its values of its matrix's keys
 */
public record StudyArms(Node study, Node known, Map<String, List<Manifest.Level>> levels) {
    private static final int MAX_COMBINATIONS = 500;
    private static final String MODEL = "model";

    public static StudyArms of(Node study, Manifest.@Nullable Selection selection) {
        Node arms = study.get("arms");
        if (!arms.json().isObject()
                || (selection == null && arms.members().values().stream().noneMatch(arm -> arm.has(ArmMatrix.KEY)))) {
            return new StudyArms(study, study, Map.of());
        }
        Map<String, List<Combination>> declared = expanded(arms);
        Map<String, List<Combination>> made = new LinkedHashMap<>(declared);
        if (selection != null && !selection.models().isEmpty()) {
            String name = onlyModelArm(arms);
            made.put(name, withModels(arms, name, selection.models()));
        }
        Map<String, Node> known = byName(declared);
        known.putAll(byName(made));
        study.origin().problems().throwIfAny(StudyException::config);
        if (selection != null && !selection.arms().isEmpty()) {
            keepOnly(made, selection.arms());
        }
        Map<String, List<Manifest.Level>> levels = new LinkedHashMap<>();
        made.values().forEach(group -> group.forEach(arm -> levels.put(arm.name(), arm.levels())));
        Node chosen = study.with("arms", arms.mappingOf(byName(made)));
        return new StudyArms(
                study.has("order") ? chosen.with("order", order(study.get("order"), made, known)) : chosen,
                study.with("arms", arms.mappingOf(known)),
                levels);
    }

    /** By declared name. Nothing is made until all are counted. */
    private static Map<String, List<Combination>> expanded(Node arms) {
        Map<String, ArmMatrix> matrices = new LinkedHashMap<>();
        double count = 0;
        for (Map.Entry<String, Node> arm : arms.members().entrySet()) {
            if (arm.getValue().has(ArmMatrix.KEY)) {
                var matrix = new ArmMatrix(arm.getKey(), arm.getValue());
                matrices.put(arm.getKey(), matrix);
                count += matrix.size();
                if (count > MAX_COMBINATIONS) {
                    arm.getValue()
                            .get(ArmMatrix.KEY)
                            .problem(
                                    "the matrix brings the study to " + (count > 1e9 ? "over " : "")
                                            + Text.count((long) Math.min(count, 1e9), "arm") + ", and the limit is "
                                            + MAX_COMBINATIONS,
                                    "use fewer keys or values, or split the study");
                    break;
                }
            }
        }
        arms.origin().problems().throwIfAny(StudyException::config);
        Map<String, List<Combination>> made = new LinkedHashMap<>();
        arms.members().forEach((name, arm) -> {
            ArmMatrix matrix = matrices.get(name);
            made.put(name, matrix == null ? List.of(new Combination(name, arm, List.of())) : matrix.combinations());
        });
        return made;
    }

    private static String onlyModelArm(Node arms) {
        List<String> names = arms.members().keySet().stream()
                .filter(name -> arms.get(name).has(MODEL)
                        || arms.get(name).get(ArmMatrix.KEY).has(MODEL))
                .toList();
        if (names.size() != 1) {
            throw StudyException.config("--model needs a study with one model arm, and this has " + names.size()
                    + "\n  fix: name the models in the study, and choose among its arms with --arm");
        }
        return names.get(0);
    }

    /** Several models name their arms. One leaves the arm its name, which gates and baselines go by. */
    private static List<Combination> withModels(Node arms, String name, List<String> models) {
        Node arm = arms.get(name);
        Node matrix = arm.get(ArmMatrix.KEY);
        Node place = arm.get(MODEL);
        if (matrix.has(MODEL) || (matrix.present() && models.size() > 1)) {
            Node values = place.listOf(models.stream().map(place::textOf).toList());
            return alone(arms, name, arm.with(ArmMatrix.KEY, matrix.with(MODEL, values)));
        }
        return models.stream()
                .flatMap(model ->
                        alone(arms, models.size() == 1 ? name : model, arm.with(MODEL, place.textOf(model))).stream())
                .toList();
    }

    private static List<Combination> alone(Node arms, String name, Node arm) {
        return expanded(arms.mappingOf(Map.of(name, arm))).getOrDefault(name, List.of());
    }

    private static Map<String, Node> byName(Map<String, List<Combination>> made) {
        Map<String, Node> arms = new LinkedHashMap<>();
        made.values().stream().flatMap(List::stream).forEach(each -> {
            if (arms.put(each.name(), each.arm()) != null) {
                each.arm().problem("two arms are named " + Text.quote(each.name()), "rename one");
            }
        });
        return arms;
    }

    /** A declared name stands for all the arms that were made of it. */
    private static void keepOnly(Map<String, List<Combination>> made, List<String> wanted) {
        List<String> names = Stream.concat(made.keySet().stream(), byName(made).keySet().stream())
                .distinct()
                .toList();
        for (String name : wanted) {
            if (!names.contains(name)) {
                throw StudyException.config(
                        "there is no arm " + Text.quote(name) + "\n  fix: " + Node.suggest(name, names));
            }
        }
        made.replaceAll((name, group) -> group.stream()
                .filter(arm -> wanted.contains(name) || wanted.contains(arm.name()))
                .toList());
    }

    /** A name that is no arm's stays, to be refused. */
    private static Node order(Node order, Map<String, List<Combination>> made, Map<String, Node> known) {
        Map<String, Node> running = byName(made);
        List<Node> rows = new ArrayList<>();
        for (Node row : order.items()) {
            rows.add(row.listOf(row.texts().stream()
                    .flatMap(name ->
                            made.containsKey(name) ? made.get(name).stream().map(Combination::name) : Stream.of(name))
                    .filter(name -> running.containsKey(name) || !known.containsKey(name))
                    .map(row::textOf)
                    .toList()));
        }
        return order.listOf(rows);
    }
}
