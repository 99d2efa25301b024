package dev.study.grading.internal;

import dev.study.grading.Gate;
import dev.study.grading.Scale;
import dev.study.grading.internal.assertion.ScoreRule;
import dev.study.spi.Node;
import dev.study.spi.internal.Text;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/** Reads and checks a rubric's gates. An entry with several conditions is a gate for each. */
final class RubricGates {
    private static final List<String> KINDS =
            Stream.of(Gate.Kind.values()).map(Gate.Kind::toString).toList();
    private static final List<String> KEYS = Stream.concat(Stream.of("arm", "criterion", "margin"), KINDS.stream())
            .toList();

    private record Declared(Gate gate, Node source) {}

    private final List<Declared> declared = new ArrayList<>();
    private final List<Criterion> criteria;

    RubricGates(Node list, List<Criterion> criteria) {
        this.criteria = criteria;
        list.items().forEach(this::read);
    }

    List<Gate> all() {
        return declared.stream().map(Declared::gate).toList();
    }

    private void read(Node node) {
        node.only(KEYS);
        String arm = node.required("arm", "NAME").text("");
        String criterion = node.get("criterion").text().orElse(null);
        List<Criterion> covered = criteria.stream()
                .filter(candidate -> criterion == null || candidate.id().equals(criterion))
                .toList();
        if (criterion != null && covered.isEmpty() && !criteria.isEmpty()) {
            List<String> ids = criteria.stream().map(Criterion::id).distinct().toList();
            node.get("criterion")
                    .problem("there is no criterion " + Text.quote(criterion), Node.suggest(criterion, ids));
        }
        if (node.json().isObject() && KINDS.stream().noneMatch(node::has)) {
            node.problem("the gate has no condition", "give it one of " + String.join(", ", KINDS));
        }
        if (node.has("margin") && !node.has("notWorseThan")) {
            node.get("margin").problem("\"margin\" belongs to notWorseThan", "remove it, or use notWorseThan: ARM");
        }
        // With only measures, the first is the whole score.
        boolean own = criterion != null
                || covered.stream().allMatch(each -> each.rule().measure());
        ScoreRule rule = own && !covered.isEmpty() ? covered.get(0).rule() : ScoreRule.NONE;
        for (Gate.Kind kind : Gate.Kind.values()) {
            Node value = node.get(kind.toString());
            if (!value.present()) {
                continue;
            }
            Gate gate = switch (kind) {
                case AT_LEAST -> new Gate(arm, criterion, kind, null, within(value, rule.range()), rule.scale());
                case NO_REGRESSION_FROM ->
                    new Gate(arm, criterion, kind, value.text().orElse(null), BigDecimal.ZERO, rule.scale());
                case NOT_WORSE_THAN ->
                    new Gate(
                            arm,
                            criterion,
                            kind,
                            value.text().orElse(null),
                            within(node.get("margin"), new Scale(0, rule.range().width())),
                            rule.scale());
                case CRITICAL -> new Gate(arm, criterion, kind, null, misses(value, covered));
            };
            declared.add(new Declared(gate, node));
        }
    }

    private static BigDecimal within(Node value, Scale range) {
        BigDecimal figure = ScoreRule.signed(value).orElse(BigDecimal.valueOf((long) Math.ceil(range.low())));
        if (range.equals(Scale.UNIT) && figure.compareTo(BigDecimal.ONE) > 0) {
            value.problem(
                    Text.quote(value.name()) + " is above 1, and scores run from 0 to 1",
                    "write " + figure.toPlainString() + "% as "
                            + figure.movePointLeft(2).stripTrailingZeros().toPlainString());
        } else if (!range.contains(figure.doubleValue())) {
            value.problem(Text.quote(value.name()) + " is outside the scale", "give a number from " + range);
        }
        return figure;
    }

    private static BigDecimal misses(Node value, List<Criterion> covered) {
        if (!covered.isEmpty() && covered.stream().noneMatch(Criterion::critical)) {
            value.problem(
                    "the gate covers no critical criterion, so it could never fail", "give a criterion critical: true");
        }
        return BigDecimal.valueOf(value.count(0, Long.MAX_VALUE, 0));
    }

    void checkArms(Collection<String> arms) {
        // Without an arm the study itself is at fault, and that is noted elsewhere.
        if (arms.isEmpty()) {
            return;
        }
        for (Declared each : declared) {
            Gate gate = each.gate();
            if (each.source().has("arm")) {
                require(gate.arm(), arms, each.source().get("arm"));
            }
            String against = gate.against();
            if (against == null) {
                continue;
            }
            Node place = each.source().get(gate.kind().toString());
            if (gate.arm().equals(against)) {
                place.problem(
                        "the gate compares " + Text.quote(against) + " with itself",
                        "name another arm, or a stored one as " + Text.quote(Gate.BASELINE + against));
            } else if (gate.storedArm(arms).orElse("").isEmpty()) {
                require(against, arms, place);
            }
        }
    }

    private static void require(String arm, Collection<String> arms, Node place) {
        if (!arms.contains(arm)) {
            place.problem("there is no arm " + Text.quote(arm), Node.suggest(arm, arms));
        }
    }
}
