package dev.study.api;

import dev.study.cluster.internal.ClusterConnection;
import dev.study.cluster.internal.UnmergedJobMarker;
import dev.study.core.Control;
import dev.study.core.StudyException;
import dev.study.core.internal.series.LostTrialCount;
import dev.study.core.internal.series.ResultLifecycle;
import dev.study.core.internal.series.ResultLocator;
import dev.study.core.internal.series.TrialExecutor;
import dev.study.core.internal.storage.ResultFolder;
import dev.study.core.internal.storage.ResultSeal;
import dev.study.core.result.Result;
import dev.study.drivers.internal.closure.OriginalStudyLocator;
import dev.study.evaluator.internal.assertion.EvaluateAssertionBudget;
import dev.study.grading.Grading;
import dev.study.grading.internal.ResultGrader;
import dev.study.grading.internal.Rubric;
import dev.study.grading.internal.judge.JudgePanel;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What can be done with a stored result. {@link Result#open} reads one, and {@link dev.study.report.Report#of} reports
 * a grading of it.
 */
public final class Results {
    /** Where results go unless the caller says otherwise, relative to the working folder. */
    public static final Path FOLDER = Path.of(ResultFolder.USUAL_PARENT);

    private final Map<String, String> environment;
    private final InProcessCode inProcess;
    private final @Nullable Path closure;
    private final @Nullable ClusterChoice on;

    private record ClusterChoice(ClusterStudies cluster, Control grading) {}

    public Results() {
        this(System.getenv());
    }

    /** Keys, addresses and programs are looked up in {@code environment}. */
    public Results(Map<String, String> environment) {
        this(environment, InProcessCode.NONE);
    }

    Results(Map<String, String> environment, InProcessCode inProcess) {
        this(environment, inProcess, null, null);
    }

    private Results(
            Map<String, String> environment,
            InProcessCode inProcess,
            @Nullable Path closure,
            @Nullable ClusterChoice on) {
        this.on = on;
        this.environment = Map.copyOf(environment);
        this.inProcess = inProcess;
        this.closure = closure;
    }

    /** Takes a result's study from this closure, for when it is no longer where the result was run from. */
    public Results withClosure(Path folder) {
        return new Results(environment, inProcess, folder, on);
    }

    /** Resumes on a cluster's workers, and grades there if the rubric runs programs. {@code grading} can stop that. */
    public Results on(Cluster cluster, Control grading) {
        return new Results(environment, inProcess, closure, new ClusterChoice(new ClusterStudies(cluster), grading));
    }

    /** The result as {@link Judges} should be given it: with its study in the closure, if one was named. */
    public Result located(Result result) {
        return closure == null ? result : OriginalStudyLocator.movedTo(result, closure);
    }

    /** The result that a path, an id or a unique prefix of an id names, seen from {@code workingFolder}. */
    public static Path locate(String reference, Path workingFolder) {
        return ResultLocator.locate(reference, workingFolder);
    }

    /** The results in a folder, by name. None is verified. */
    public static List<Path> list(Path folder) {
        return ResultLocator.list(folder);
    }

    /**
     * Finishes an interrupted result under the budget that it has left. A sealed one is left as it is. It comes back
     * unsealed when {@code control} stopped it again.
     */
    public Result resume(Path result, Control control) {
        return finish(result, control, stored -> {
            Result earlier = located(stored);
            try (PlannedStudy planned = OriginalStudyLocator.needingSource(
                    earlier, () -> PlannedStudy.again(earlier, environment, control))) {
                planned.resume(
                        earlier, on == null ? TrialExecutor.LOCAL : on.cluster().executorFactory(earlier, environment));
            }
        });
    }

    /** Seals an interrupted result as it is. The trials that are left count as interrupted. */
    public Result close(Path result) {
        return finish(result, new Control(), ResultLifecycle::close);
    }

    private Result finish(Path path, Control control, Consumer<Result> work) {
        if (!ResultSeal.exists(new ResultFolder(path))) {
            Closeable lock = ResultLifecycle.lock(path);
            try (lock) {
                ClusterConnection connection = on == null ? null : on.cluster().connection;
                UnmergedJobMarker.recover(
                        path,
                        connection == null ? null : connection.store(),
                        control,
                        connection == null ? notice -> {} : connection.notices());
                try (Result earlier = Result.openAsItIs(path)) {
                    if (!earlier.sealed()) {
                        work.accept(earlier);
                    }
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return Result.openAsItIs(path);
    }

    /** Grades by the rubric that the result was executed with. */
    public Grading grade(Result stored) {
        Result result = located(stored);
        result.requireSealed();
        OriginalStudyLocator.behind(result);
        try (var graders = new RegradingContext(result, environment, inProcess)) {
            return grade(
                    result,
                    OriginalStudyLocator.needingSource(result, () -> Rubric.declared(result, graders.kinds())),
                    graders.spending());
        }
    }

    /** Grades by a rubric file, or by the rubric in a study file. */
    public Grading grade(Result stored, Path rubric) {
        Result result = located(stored);
        result.requireSealed();
        try (var graders = new RegradingContext(result, environment, inProcess)) {
            Rubric loaded = OriginalStudyLocator.needingSource(result, () -> Rubric.load(rubric, graders.kinds()));
            if (JudgePanel.declaredIn(loaded.keys())) {
                Judges.panel(result, loaded.keys(), environment);
            }
            return grade(result, loaded, graders.spending());
        }
    }

    /** On this machine alone, which holds the cosines, the readings and the tasks' images. */
    private Grading gradePrepared(Result result, Rubric rubric, EvaluateAssertionBudget spending) {
        spending.open(result, () -> OriginalStudyLocator.stored(result), rubric.keys());
        ResultGrader.Agents bought = new Judges(result, environment, new Control()).prepare(rubric);
        return ResultGrader.grade(result, rubric, () -> {
            ResultGrader.Agents agents = spending.used();
            return new ResultGrader.Agents(
                    Stream.concat(bought.calls().stream(), agents.calls().stream())
                            .toList(),
                    agents.unfunded(),
                    bought.shortfall());
        });
    }

    Grading grade(Result result, Rubric rubric, EvaluateAssertionBudget spending) {
        if (!rubric.similarities().isEmpty() || rubric.keys().has("reader") || rubric.readsRewards()) {
            return gradePrepared(result, rubric, spending);
        }
        spending.open(result, () -> OriginalStudyLocator.stored(result), rubric.keys());
        if (on != null && spending.limited()) {
            on.cluster()
                    .connection
                    .notices()
                    .accept("Grading on this machine alone: the evaluator's agents share one budget");
        }
        return on == null || spending.limited()
                ? ResultGrader.grade(result, rubric, spending::used)
                : on.cluster().grade(result, rubric, environment, on.grading());
    }

    /**
     * Why a sealed result says less than its study set out to learn, if it does: a trial never ran, or failed through
     * no fault of its arm.
     */
    public static Optional<StudyException> shortfall(Result result) {
        return LostTrialCount.of(result);
    }
}
