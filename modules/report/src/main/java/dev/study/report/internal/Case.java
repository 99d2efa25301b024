package dev.study.report.internal;

import dev.study.core.Attempt;
import dev.study.core.Product;
import dev.study.core.Scenario;
import dev.study.core.TrialId;
import dev.study.core.internal.io.Json;
import dev.study.core.result.Result;
import dev.study.grading.Grading;
import dev.study.grading.Judgment;
import dev.study.grading.internal.StoredRubric;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A judgment, with the trial that it is about.
 *
 * @param goal the position of the goal that the criterion is about
 * @param first whether it is its trial's first judgment
 */
record Case(Judgment judgment, String arm, Scenario scenario, Attempt attempt, int goal, boolean first) {
    /** Holds one trial at a time. */
    static void forEach(Result result, Grading grading, Consumer<Case> reader) {
        var rubric = new StoredRubric(grading);
        grading.forEach(new Consumer<>() {
            private @Nullable Case last;

            @Override
            public void accept(Judgment judgment) {
                TrialId trial = judgment.trial();
                Case same = last != null && last.judgment.trial().equals(trial) ? last : null;
                Scenario scenario = same == null ? result.scenario(trial) : same.scenario;
                last = new Case(
                        judgment,
                        result.manifest()
                                .definition()
                                .arms()
                                .get(trial.arm() - 1)
                                .name(),
                        scenario,
                        same == null ? result.attempt(trial).orElseThrow() : same.attempt,
                        rubric.goal(judgment.criterion(), scenario),
                        same == null);
                reader.accept(last);
            }
        });
    }

    String input() {
        return Json.text(scenario.goals().get(goal).input());
    }

    /** Empty when the goal gave none. */
    String output() {
        Product product = attempt.observations().get(goal).product();
        return product == null ? "" : Json.text(product.value());
    }
}
