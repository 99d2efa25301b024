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
 * A judgment joined to the trial that it is about: one row of the CSV report, or one test case of the JUnit report.
 *
 * @param goal the position of the goal that the criterion is about
 * @param first whether it is its trial's first judgment
 */
record JudgmentRow(Judgment judgment, String arm, Scenario scenario, Attempt attempt, int goal, boolean first) {
    /** Holds one trial at a time. */
    static void forEach(Result result, Grading grading, Consumer<JudgmentRow> reader) {
        var rubric = new StoredRubric(grading);
        grading.forEach(new Consumer<>() {
            private @Nullable JudgmentRow last;

            @Override
            public void accept(Judgment judgment) {
                TrialId trial = judgment.trial();
                JudgmentRow same = last != null && last.judgment.trial().equals(trial) ? last : null;
                Attempt attempt = same == null ? result.attempt(trial).orElseThrow() : same.attempt;
                Scenario scenario = same == null ? attempt.met(result.scenario(trial)) : same.scenario;
                last = new JudgmentRow(
                        judgment,
                        result.manifest()
                                .definition()
                                .arms()
                                .get(trial.arm() - 1)
                                .name(),
                        scenario,
                        attempt,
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
