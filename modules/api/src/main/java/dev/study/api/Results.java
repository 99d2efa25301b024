package dev.study.api;

import static java.util.Objects.requireNonNull;

import dev.study.cluster.internal.ClusterConnection;
import dev.study.cluster.internal.UnmergedJob;
import dev.study.core.Attempt;
import dev.study.core.Cause;
import dev.study.core.Control;
import dev.study.core.Failure;
import dev.study.core.StudyException;
import dev.study.core.TrialId;
import dev.study.core.internal.series.ResultLifecycle;
import dev.study.core.internal.series.TrialExecutor;
import dev.study.core.internal.storage.ResultFolder;
import dev.study.core.internal.storage.Seal;
import dev.study.core.result.Result;
import dev.study.evaluator.internal.assertion.AgentSpending;
import dev.study.grading.Grading;
import dev.study.grading.internal.ResultGrader;
import dev.study.grading.internal.Rubric;
import dev.study.grading.internal.judge.JudgePanel;
import dev.study.spi.Text;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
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

    private record ClusterChoice(Cluster cluster, Control grading) {}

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
        return new Results(environment, inProcess, closure, new ClusterChoice(cluster, grading));
    }

    /** The result as {@link Judges} should be given it: with its study in the closure, if one was named. */
    public Result located(Result result) {
        return closure == null ? result : FrozenStudies.movedTo(result, closure);
    }

    /** The result that a path, an id or a unique prefix of an id names, seen from {@code workingFolder}. */
    public static Path locate(String reference, Path workingFolder) {
        Path path = workingFolder.resolve(reference);
        var folder = new ResultFolder(path);
        if (Stream.of(folder.manifest(), folder.seal(), folder.journal()).anyMatch(Files::exists)) {
            return path;
        }
        List<Path> matches = list(workingFolder.resolve(FOLDER)).stream()
                .filter(result -> !reference.isEmpty()
                        && (result.endsWith(reference) || idOf(result).startsWith(reference)))
                .toList();
        if (matches.size() > 1) {
            throw StudyException.config(Text.quote(reference) + " could be any of these results:"
                    + matches.stream().map(match -> "\n  " + match).collect(Collectors.joining()));
        }
        return matches.stream()
                .findFirst()
                .orElseThrow(() -> StudyException.config("there is no result " + Text.quote(reference)
                        + "\n  fix: name its folder or its id; study list shows them"));
    }

    private static String idOf(Path result) {
        try {
            return Result.manifest(result).id();
        } catch (StudyException unreadable) {
            return String.valueOf(result.getFileName());
        }
    }

    /** The results in a folder, by name. None is verified. */
    public static List<Path> list(Path folder) {
        if (!Files.isDirectory(folder)) {
            return List.of();
        }
        try (Stream<Path> children = Files.list(folder)) {
            return children.filter(child -> Files.exists(new ResultFolder(child).manifest()))
                    .sorted()
                    .toList();
        } catch (IOException e) {
            throw StudyException.custody("cannot read " + folder + ": " + Text.reason(e));
        }
    }

    /**
     * Finishes an interrupted result under the budget that it has left. A sealed one is left as it is. It comes back
     * unsealed when {@code control} stopped it again.
     */
    public Result resume(Path result, Control control) {
        return finish(result, control, stored -> {
            Result earlier = located(stored);
            try (PlannedStudy planned =
                    FrozenStudies.needingSource(earlier, () -> PlannedStudy.again(earlier, environment, control))) {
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
        if (!Seal.exists(new ResultFolder(path))) {
            Closeable lock = ResultLifecycle.lock(path);
            try (lock) {
                ClusterConnection connection = on == null ? null : on.cluster().connection;
                UnmergedJob.recover(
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
        FrozenStudies.behind(result);
        try (var graders = new RegradingContext(result, environment, inProcess)) {
            return grade(
                    result,
                    FrozenStudies.needingSource(result, () -> Rubric.declared(result, graders.kinds())),
                    graders.spending());
        }
    }

    /** Grades by a rubric file, or by the rubric in a study file. */
    public Grading grade(Result stored, Path rubric) {
        Result result = located(stored);
        result.requireSealed();
        try (var graders = new RegradingContext(result, environment, inProcess)) {
            Rubric loaded = FrozenStudies.needingSource(result, () -> Rubric.load(rubric, graders.kinds()));
            if (JudgePanel.declaredIn(loaded.keys())) {
                Judges.panel(result, loaded.keys(), environment);
            }
            return grade(result, loaded, graders.spending());
        }
    }

    private Grading grade(Result result, Rubric rubric, AgentSpending spending) {
        spending.open(result, () -> PlannedStudy.stored(result), rubric.keys());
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
        int lost = 0;
        Attempt worst = null;
        for (TrialId trial : result.trials()) {
            Attempt attempt = result.attempt(trial).orElseThrow();
            if (attempt.failure() != null
                    && (!attempt.executed() || !attempt.failure().armsOwn())) {
                lost++;
                worst = worst == null || weight(attempt) > weight(worst) ? attempt : worst;
            }
        }
        if (worst == null) {
            return Optional.empty();
        }
        Failure failure = requireNonNull(worst.failure());
        StudyException.Code code = !endedSeries(failure)
                ? StudyException.Code.FAULT
                : failure.cause() == Cause.DEADLINE ? StudyException.Code.DEADLINE : StudyException.Code.CAPACITY;
        String message = String.format(
                Locale.ROOT,
                "%,d of %s gave no result: %s",
                lost,
                Text.count(result.trials().size(), "trial"),
                failure.message());
        return Optional.of(new StudyException(code, message, null));
    }

    /** What ended the series explains more than what failed one trial. */
    private static int weight(Attempt attempt) {
        Failure failure = requireNonNull(attempt.failure());
        if (endedSeries(failure)) {
            return failure.cause() == Cause.DEADLINE ? 3 : 1;
        }
        // A fault that kept trials from running may also be what used up the budget.
        return attempt.executed() ? 0 : 2;
    }

    private static boolean endedSeries(Failure failure) {
        return failure.stop() != null && failure.stop().ofSeries();
    }
}
