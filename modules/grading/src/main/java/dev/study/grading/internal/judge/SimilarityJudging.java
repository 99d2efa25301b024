package dev.study.grading.internal.judge;

import dev.study.core.TrialId;
import dev.study.core.result.Result;
import dev.study.grading.JudgeCall;
import dev.study.grading.internal.Rubric;
import dev.study.grading.internal.assertion.GraderInput;
import dev.study.grading.internal.assertion.SimilarityGrader;
import dev.study.grading.internal.assertion.SimilarityGrader.Cosine;
import dev.study.grading.internal.assertion.SimilarityGrader.Texts;
import dev.study.spi.Node;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Buys the embeddings that a rubric's {@code similar} assertions need, before it grades. They are a judging, so they are
 * metered, stored and replayed as a judge's answers are, and the same texts are paid for once.
 */
public final class SimilarityJudging {
    private static final Cosine NOT_EMBEDDED = new Cosine(null, "the texts have not been embedded");

    private SimilarityJudging() {}

    /** {@code runs} gives the run for a model. Gives the requests on which the cosines rest. */
    public static List<JudgeCall> embed(Result result, Rubric rubric, Function<Node, JudgeRun> runs) {
        List<JudgeCall> calls = new ArrayList<>();
        rubric.similarities().stream()
                .collect(Collectors.groupingBy(
                        grader -> grader.model().text(""), LinkedHashMap::new, Collectors.toList()))
                .forEach((model, graders) -> {
                    JudgeRun run = runs.apply(graders.get(0).model());
                    Map<Texts, TrialId> wanted = wanted(result, rubric, graders);
                    Function<Texts, Cosine> cosines = run.askEach(
                                    "similar " + model, wanted, SimilarityJudging::query, calls)
                            .andThen(opinion -> new Cosine(opinion.score(), model + ": " + opinion.reason()));
                    graders.forEach(grader -> grader.lookUpIn(cosines));
                });
        return calls;
    }

    /** Found by grading once, since an enclosing assertion may pick a part of the output. Each has its first trial. */
    private static Map<Texts, TrialId> wanted(Result result, Rubric rubric, List<SimilarityGrader> graders) {
        Map<Texts, TrialId> wanted = new LinkedHashMap<>();
        GraderInput.ResultContext store = GraderInput.ResultContext.of(result);
        for (TrialId trial : result.trials()) {
            graders.forEach(grader -> grader.lookUpIn(texts -> {
                wanted.putIfAbsent(texts, trial);
                return NOT_EMBEDDED;
            }));
            rubric.judge(
                    result.trial(trial),
                    store,
                    criterion -> !criterion.parts().similarities().isEmpty());
        }
        return wanted;
    }

    private static JudgeQuery query(Texts texts) {
        return new JudgeQuery(
                JudgeQuery.Form.SCORE,
                "",
                Stream.concat(Stream.of(texts.output()), texts.references().stream())
                        .map(text -> new JudgeQuery.Part("text", text))
                        .toList());
    }
}
