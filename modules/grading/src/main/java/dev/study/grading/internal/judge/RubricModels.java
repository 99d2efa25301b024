package dev.study.grading.internal.judge;

import dev.study.core.StudyException;
import dev.study.core.internal.driver.StudyDeclaration;
import dev.study.core.internal.plan.StudyPlan;
import dev.study.core.meter.Limits;
import dev.study.core.result.Result;
import dev.study.grading.JudgeCall;
import dev.study.grading.internal.ResultGrader;
import dev.study.grading.internal.Rubric;
import dev.study.grading.internal.assertion.SimilarityGrader;
import dev.study.spi.Node;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** The models that a rubric calls: its judges, the embedding models of {@code similar}, and its {@code reader}. */
public final class RubricModels {
    private final Rubric rubric;

    public RubricModels(Rubric rubric) {
        this.rubric = rubric;
    }

    /** Notes their mistakes among the study's problems. If they are {@code called}, refuses one that is not usable. */
    public void check(StudyDeclaration study, boolean called) {
        if (JudgePanel.declaredIn(rubric.keys())) {
            var panel = new JudgePanel(rubric.keys(), study);
            if (called && rubric.asksLabellers() && study.problems().isEmpty()) {
                panel.requireUsable();
            }
        }
        for (Node model : Stream.concat(embedders(), reader().stream()).toList()) {
            var panel = new JudgePanel(rubric.keys(), study, model);
            if (called && study.problems().isEmpty()) {
                panel.requireUsable();
            }
        }
    }

    /** The most that they could spend on the plan's trials. Empty when none would be asked. */
    public Optional<Limits> worstCase(StudyPlan plan) {
        Stream<Limits> judges = JudgePanel.declaredIn(rubric.keys()) && rubric.asksLabellers()
                ? Stream.of(new JudgePanel(rubric.keys(), plan.declaration())
                        .worstCase(rubric.mostItems(plan.definition())))
                : Stream.empty();
        Function<Node, JudgePanel> alone = model -> new JudgePanel(rubric.keys(), plan.declaration(), model);
        Stream<Limits> embeddings = embedders()
                .map(alone)
                .map(panel -> panel.worstCase(plan.schedule().size()));
        Stream<Limits> readings = reader().stream()
                .map(alone)
                .map(panel -> panel.worstCase(plan.schedule().size() * rubric.mostReadings()));
        return Stream.concat(judges, Stream.concat(embeddings, readings)).reduce(Limits::plus);
    }

    /** Gets the embeddings and readings that grading needs, through the run that {@code runOf} gives for a model. */
    public ResultGrader.Agents callBeforeGrading(Result result, Function<Node, JudgeRun> runOf) {
        try {
            ResultGrader.check(result, rubric);
        } catch (IOException e) {
            throw StudyException.custody("cannot read " + result.path() + ": " + Text.reason(e));
        }
        List<JudgeRun> begun = new ArrayList<>();
        Function<Node, JudgeRun> runs = model -> {
            begun.add(runOf.apply(model));
            return begun.get(begun.size() - 1);
        };
        List<JudgeCall> calls = new ArrayList<>(SimilarityJudging.embed(result, rubric, runs));
        if (rubric.keys().has("reader")) {
            calls.addAll(AnswerReading.read(rubric, runs.apply(rubric.keys().get("reader"))));
        }
        return new ResultGrader.Agents(
                calls,
                0,
                begun.stream()
                        .flatMap(run -> run.shortfall().stream())
                        .findFirst()
                        .orElse(null));
    }

    private Stream<Node> embedders() {
        return rubric.similarities().stream().map(SimilarityGrader::model);
    }

    private Optional<Node> reader() {
        return Optional.of(rubric.keys().get("reader")).filter(Node::present);
    }
}
