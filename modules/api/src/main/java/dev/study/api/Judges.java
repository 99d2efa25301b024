package dev.study.api;

import dev.study.core.Control;
import dev.study.core.StudyException;
import dev.study.core.internal.document.DocumentReader;
import dev.study.core.internal.driver.StudyDeclaration;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.SecretRedactor;
import dev.study.core.internal.plan.StudyPlanner;
import dev.study.core.result.Manifest;
import dev.study.core.result.Result;
import dev.study.drivers.internal.closure.CodeCapturer;
import dev.study.drivers.internal.closure.OriginalStudyLocator;
import dev.study.grading.Grading;
import dev.study.grading.internal.ResultGrader;
import dev.study.grading.internal.Rubric;
import dev.study.grading.internal.judge.JudgePanel;
import dev.study.grading.internal.judge.JudgeRun;
import dev.study.grading.internal.judge.PacketJudging;
import dev.study.grading.internal.judge.PairwiseJudging;
import dev.study.grading.internal.judge.RubricModels;
import dev.study.grading.internal.label.LabelPacket;
import dev.study.spi.DocumentOrigin;
import dev.study.spi.Node;
import dev.study.spi.Problems;
import dev.study.spi.internal.Text;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Has models judge the outputs of a sealed result. What they were asked is kept in the result, so asking again costs
 * only what is still unanswered. A method gives nothing when its {@link Control} stopped it; calling it again resumes.
 */
public final class Judges {
    /** What {@link #prefer} asks unless it is told otherwise. */
    public static final String BETTER = "Which output is the better response to the input?";

    /** A value, and why the judges left some of it unknown, if that was for want of budget or of a provider. */
    public record Judged<T>(T value, Optional<StudyException> shortfall) {}

    private final Result result;
    private final Map<String, String> environment;
    private final Control control;
    private final boolean live;

    /** Keys and addresses are looked up in {@code environment}. */
    public Judges(Result result, Map<String, String> environment, Control control) {
        this(result, environment, control, false);
    }

    private Judges(Result result, Map<String, String> environment, Control control, boolean live) {
        result.requireSealed();
        this.result = result;
        this.environment = Map.copyOf(environment);
        this.control = control;
        this.live = live;
    }

    /** Calls the judges even about a result that was replayed offline, whose judging is otherwise replayed too. */
    public Judges live() {
        return new Judges(result, environment, control, true);
    }

    /** Whether a grading has something to label, and its rubric has judges to do it. */
    public static boolean awaited(Result result, Grading grading) {
        return grading.packet().isPresent()
                && !Rubric.keysOf(result, grading).get("judges").json().isEmpty();
    }

    /** Refuses a result whose judgings were changed, or that has lost one on which these gradings rest. */
    public static void verify(Result result, List<Grading> gradings) {
        PacketJudging.verify(result, gradings);
    }

    /** Labels a grading's packet by the judges of its rubric, and gives the grading that holds their labels. */
    public Optional<Judged<Grading>> label(Grading grading) {
        return PacketJudging.run(
                        judgeRun(Rubric.keysOf(result, grading), "grade again with --rubric FILE"),
                        new LabelPacket(grading))
                .map(done -> new Judged<>(done.grading(), done.shortfall()));
    }

    /**
     * Asks which of two arms gave the better output for each scenario, in both orders.
     *
     * @param rubric a rubric or study file whose judges are asked; null for those declared at execution
     * @param model {@code provider/name}, asked for its verdict in place of the rubric's judges
     */
    public Optional<Judged<Preference>> prefer(
            String baseline, String arm, String question, @Nullable Path rubric, @Nullable String model) {
        if (baseline.equals(arm) || question.isBlank()) {
            throw StudyException.config(question.isBlank() ? "the question is empty" : "name two different arms");
        }
        Node keys = rubric == null ? Rubric.keysOf(result) : Rubric.keysOf(rubric);
        if (model != null) {
            var origin = new DocumentOrigin(
                    "--judge", keys.origin().folder(), keys.origin().problems());
            keys = keys.with("judges", DocumentReader.of(Json.of(List.of(Map.of("model", model))), origin));
        }
        return PairwiseJudging.run(
                        judgeRun(keys, "name one with --judge provider/name"),
                        position(baseline),
                        position(arm),
                        question)
                .map(done -> new Judged<>(Preference.of(result, baseline, arm, question, done), done.shortfall()));
    }

    private int position(String arm) {
        List<String> arms = result.manifest().definition().arms().stream()
                .map(Manifest.Arm::name)
                .toList();
        if (!arms.contains(arm)) {
            throw StudyException.config("there is no arm " + Text.quote(arm) + "\n  fix: " + Node.suggest(arm, arms));
        }
        return arms.indexOf(arm) + 1;
    }

    private JudgeRun judgeRun(Node rubric, String otherwise) {
        if (rubric.get("judges").json().isEmpty()) {
            throw StudyException.config(
                    "the rubric has no judges\n  fix: add judges: [{model: provider/name}], and " + otherwise);
        }
        return judgeRun(panel(result, rubric, environment));
    }

    /** Buys what {@code similar} and the {@code reader} need before grading. */
    ResultGrader.Agents prepare(Rubric rubric) {
        return new RubricModels(rubric)
                .callBeforeGrading(result, model -> judgeRun(panel(result, rubric.keys(), environment, model)));
    }

    private JudgeRun judgeRun(JudgePanel panel) {
        var choices = new StudyPlanner.Choices(null, null, null, ModuleWiring.instrument());
        JudgeRun.Planning planning = (study, judges, queries) -> StudyPlanner.plan(
                study, List.of(judges), new CodeCapturer(study)::of, checks -> Optional.of(queries), choices);
        return new JudgeRun(result, panel, planning, live, control);
    }

    /** Reads a rubric's judges against the providers of a result's study, and refuses them if they have a mistake. */
    static JudgePanel panel(Result result, Node rubric, Map<String, String> environment) {
        return panel(result, rubric, environment, null);
    }

    private static JudgePanel panel(Result result, Node rubric, Map<String, String> environment, @Nullable Node alone) {
        var study = new StudyDeclaration(
                OriginalStudyLocator.needingSource(result, () -> OriginalStudyLocator.declared(result)),
                environment,
                new SecretRedactor());
        var panel = new JudgePanel(rubric, study, alone);
        for (Problems problems : List.of(rubric.origin().problems(), study.problems())) {
            if (!problems.isEmpty()) {
                throw StudyException.config(study.secrets().redact(problems.describe()));
            }
        }
        return panel;
    }
}
