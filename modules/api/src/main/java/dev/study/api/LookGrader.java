package dev.study.api;

import static java.util.Objects.requireNonNull;

import dev.study.core.Control;
import dev.study.core.Look;
import dev.study.core.StudyException;
import dev.study.core.internal.io.DurableFiles;
import dev.study.core.internal.io.ShellQuoting;
import dev.study.core.internal.series.LookTaker;
import dev.study.core.meter.Limits;
import dev.study.core.result.Result;
import dev.study.drivers.internal.closure.OriginalStudyLocator;
import dev.study.grading.Grading;
import dev.study.grading.internal.Rubric;
import dev.study.grading.internal.judge.GradingBudget;
import dev.study.report.Baseline;
import dev.study.report.EarlyStop;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Takes a run's looks, by grading and judging the finished trials as the whole result will be. It keeps one rubric for
 * all of them and for the last grading, so that no program grades a trial twice.
 */
final class LookGrader implements LookTaker, AutoCloseable {
    /** The name in a manifest's {@code host} of the stored grading that the looks' gates read. */
    private static final String BASELINE = "baseline";

    private final Map<String, String> environment;
    private final InProcessCode inProcess;
    private final Baseline baseline;
    private final Control control;
    private final UnaryOperator<Result> located;
    private @Nullable RegradingContext graders;
    private @Nullable Rubric rubric;

    /** For a new run. */
    LookGrader(StudySettings settings) {
        this(
                settings.environment,
                settings.inProcess,
                settings.baseline == null ? Baseline.NONE : settings.baseline,
                settings.control,
                result -> result);
    }

    /** For resuming a result, against the baseline that it began with. */
    LookGrader(Result earlier, Map<String, String> environment, Control control) {
        this(environment, InProcessCode.NONE, baseline(earlier), control, later -> later.withSource(earlier.source()));
    }

    private LookGrader(
            Map<String, String> environment,
            InProcessCode inProcess,
            Baseline baseline,
            Control control,
            UnaryOperator<Result> located) {
        this.environment = environment;
        this.inProcess = inProcess;
        this.baseline = baseline;
        this.control = control;
        this.located = located;
    }

    private static Baseline baseline(Result earlier) {
        Path grading = earlier.place(BASELINE).orElse(null);
        if (grading == null) {
            return Baseline.NONE;
        }
        try (Result stored =
                Result.open(requireNonNull(requireNonNull(grading.getParent()).getParent()))) {
            return Baseline.of(stored, Grading.open(stored, String.valueOf(grading.getFileName())));
        }
    }

    /** The rubric that the result was executed with. */
    Rubric rubric(Result result) {
        if (rubric == null) {
            graders = new RegradingContext(result, environment, inProcess);
            rubric = Rubric.declared(result, graders.kinds());
            rubric.rememberPrograms();
        }
        return rubric;
    }

    /** Grades by that rubric, on this machine. */
    Grading grade(Result result) {
        Rubric declared = rubric(result);
        return new Results(environment, inProcess)
                .grade(result, declared, requireNonNull(graders).spending());
    }

    @Override
    public Optional<Look> look(Result unsealed) {
        Result result = located.apply(unsealed).atNextLook();
        try {
            Optional<Look> look = control.draining()
                    ? Optional.empty()
                    : judged(result, grade(result)).map(grading -> EarlyStop.look(result, grading, baseline));
            DurableFiles.delete(result.gradings());
            // An interruption also ends the graders' programs, whose trials would then count as unknown.
            return look.filter(taken -> !control.draining());
        } catch (IOException e) {
            throw StudyException.custody("cannot write to " + result.path() + ": " + Text.reason(e));
        } catch (StudyException refused) {
            throw new StudyException(
                    refused.code(),
                    "the run could not take its next look: " + refused.getMessage()
                            + "\n  then: carry on with study resume "
                            + ShellQuoting.path(result.path().toString()),
                    refused);
        }
    }

    private Optional<Grading> judged(Result result, Grading graded) {
        return Judges.awaited(result, graded)
                ? new Judges(result, environment, control.unwatched())
                        .label(graded)
                        .map(Judges.Judged::value)
                : Optional.of(graded);
    }

    @Override
    public Limits spent(Result result) {
        return new GradingBudget(OriginalStudyLocator.stored(result), Rubric.keysOf(result)).spentOfSeries(result);
    }

    @Override
    public Map<String, Path> places() {
        return baseline.folder().map(folder -> Map.of(BASELINE, folder)).orElse(Map.of());
    }

    @Override
    public void close() {
        if (graders != null) {
            graders.close();
        }
    }
}
