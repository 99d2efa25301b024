package dev.study.grading.internal.judge;

import dev.study.core.TrialId;
import dev.study.core.result.Result;
import dev.study.grading.JudgeCall;
import dev.study.grading.internal.Rubric;
import dev.study.grading.internal.assertion.GraderInput;
import dev.study.grading.internal.assertion.UnclearAnswers;
import dev.study.grading.internal.assertion.UnclearAnswers.Question;
import dev.study.grading.internal.assertion.UnclearAnswers.Reading;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * Has the rubric's {@code reader} say what the unclear outputs answer, before the rubric grades. That is a judging, so
 * it is metered, stored and replayed as a judge's answers are.
 */
public final class AnswerReading {
    /** The name of its judgings. */
    static final String KIND = "read";

    private AnswerReading() {}

    /** Gives the requests on which the readings rest. */
    public static List<JudgeCall> read(Rubric rubric, JudgeRun run) {
        Result result = run.result();
        List<UnclearAnswers> askers = rubric.unclearAnswers();
        GraderInput.ResultContext store = GraderInput.ResultContext.of(result);
        // Found by grading once. Each question has its first trial.
        Map<Question, TrialId> unclear = new LinkedHashMap<>();
        for (TrialId trial : result.trials()) {
            askers.forEach(asker -> asker.lookUpIn(question -> {
                unclear.putIfAbsent(question, trial);
                return new Reading(null, "it has not been asked");
            }));
            rubric.judge(
                    result.trial(trial),
                    store,
                    criterion -> !criterion.parts().unclearAnswers().isEmpty());
        }
        List<JudgeCall> calls = new ArrayList<>();
        Function<Question, Reading> readings = run.askEach(KIND, unclear, AnswerReading::query, calls)
                .andThen(opinion -> new Reading(opinion.answer(), opinion.reason()));
        askers.forEach(asker -> asker.lookUpIn(readings));
        return calls;
    }

    private static JudgeQuery query(Question question) {
        return new JudgeQuery(
                JudgeQuery.Form.VERDICT,
                question.wanted(),
                List.of(
                        new JudgeQuery.Part("question", question.input()),
                        new JudgeQuery.Part("output", question.output())));
    }
}
