package dev.study.grading.internal;

import dev.study.core.internal.plan.UntilReader;
import dev.study.core.result.Until;
import dev.study.grading.Scale;
import dev.study.spi.Node;
import dev.study.spi.internal.Text;
import java.math.BigDecimal;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Notes why a study's looks could never stop it, or could not be taken. */
public final class UntilCheck {
    private UntilCheck() {}

    public static void check(Until until, Node study, Rubric rubric) {
        Node place = study.get(UntilReader.KEY);
        String named = "until: " + until.rule();
        if (until.rule() == Until.Rule.GATES && rubric.gates().isEmpty()) {
            place.problem(
                    named + " has nothing to compare, since there is no gate",
                    "add gates: [{arm: NAME, atLeast: 0.8}], or use decided or best");
        }
        if (until.rule() != Until.Rule.GATES && study.get("arms").json().size() == 1) {
            place.problem(
                    named + " has nothing to compare, since only one arm runs",
                    "add an arm, stop on a gate with until: gates, or run all with --until none");
        }
        if (rubric.asksLabellers() && rubric.keys().get("judges").json().isEmpty()) {
            place.problem(
                    named + " cannot wait for criteria that only people can decide",
                    "add judges: [{model: provider/name}], or run all with --until none");
        }
        checkMargin(until, place.json().isObject() ? place.get("margin") : place, rubric.range());
        checkDaemons(study, rubric);
    }

    private static void checkMargin(Until until, Node place, Scale range) {
        BigDecimal margin = until.margin();
        if (margin != null && margin.doubleValue() >= range.width()) {
            place.problem(
                    "the margin is as wide as the scale of " + range + ", so all arms would be equivalent",
                    range.equals(Scale.UNIT) ? "write 2 points as 0.02" : "give it in the scale's units");
        }
    }

    /** The arms' daemon holds its port while a look is taken, so the judges cannot start theirs on it. */
    private static void checkDaemons(Node study, Rubric rubric) {
        Node keys = rubric.keys();
        Set<String> ofArms = study.get("arms").json().findValues("model").stream()
                .map(model -> provider(model.asString("")))
                .collect(Collectors.toSet());
        List<Node> graders = Stream.of(
                        keys.get("judges").items().stream().filter(judge -> rubric.asksLabellers()),
                        Stream.of(keys.get("reader")),
                        rubric.similarities().stream().map(similar -> similar.model()))
                .flatMap(nodes -> nodes)
                .toList();
        for (Node grader : graders) {
            String provider =
                    provider((grader.json().isObject() ? grader.json().path("model") : grader.json()).asString(""));
            if (ofArms.contains(provider)
                    && study.json().path("providers").path(provider).has("daemon")
                    && !keys.json().path("judging").path("providers").has(provider)) {
                grader.problem(
                        "under until this model grades while the arms hold the daemon of " + Text.quote(provider),
                        "give it a provider with a daemon on another port");
            }
        }
    }

    private static String provider(String model) {
        return model.substring(0, Math.max(0, model.indexOf('/')));
    }
}
