package dev.study.api;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.study.core.Control;
import dev.study.core.StudyException;
import dev.study.core.internal.series.ResultLifecycle;
import dev.study.core.result.Result;
import dev.study.grading.Grading;
import dev.study.report.Baseline;
import dev.study.report.Report;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Executes, grades, judges and reports one study, for the command, the library and JUnit alike. It is used once. */
final class RunPipeline {
    private final StudySettings settings;
    private final Baseline baseline;
    private final Run.Listener listener;
    private final List<StudyException> shortfalls = new ArrayList<>();
    /** Open from the trials to the report, since it holds what the looks have graded. */
    private @Nullable PlannedStudy planned;

    RunPipeline(StudySettings given, Run.Listener listener) {
        baseline = requireNonNullElse(given.baseline, Baseline.NONE);
        settings = given.copy();
        settings.baseline = baseline;
        settings.judged = true;
        this.listener = listener;
    }

    Run run() {
        try {
            return report(during(Run.Stage.TRIALS, this::execute));
        } finally {
            if (planned != null) {
                planned.close();
            }
        }
    }

    private Run report(Result result) {
        try {
            if (!result.sealed()) {
                return new Run(result, Optional.empty(), Optional.empty(), List.of());
            }
            Results.shortfall(result).ifPresent(this::note);
            Grading graded;
            Optional<Grading> judged;
            // The lock tells a viewer that the run goes on.
            Closeable lock = ResultLifecycle.lock(result.path());
            try (lock) {
                graded = grade(result);
                judged = judge(result, graded);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            return new Run(
                    result,
                    Optional.of(judged.orElse(graded)),
                    judged.map(grading -> Report.of(result, grading, baseline)),
                    List.copyOf(shortfalls));
        } catch (RuntimeException failed) {
            result.close();
            throw failed;
        }
    }

    private Result execute(Control control) {
        StudySettings controlled = settings.copy();
        controlled.control = control;
        planned = PlannedStudy.of(controlled);
        return Result.openAsItIs(planned.execute());
    }

    private Grading grade(Result result) {
        var here = new Results(settings.environment, settings.inProcess);
        Cluster cluster = settings.cluster;
        Grading grading = requireNonNull(planned)
                .gradeAfterLooks(result)
                .orElseGet(() -> cluster == null
                        ? here.grade(result)
                        : during(
                                Run.Stage.GRADING,
                                control -> here.on(cluster, control).grade(result)));
        grading.shortfall().ifPresent(this::note);
        return grading;
    }

    /**
     * Gives nothing when the judges were stopped. The trials have been paid for, so judges who cannot start do not cost
     * the report: what they were to label stays unknown.
     */
    private Optional<Grading> judge(Result result, Grading graded) {
        if (!Judges.awaited(result, graded)) {
            return Optional.of(graded);
        }
        Optional<Judges.Judged<Grading>> judged;
        try {
            judged = during(
                    Run.Stage.JUDGING, control -> new Judges(result, settings.environment, control).label(graded));
        } catch (StudyException refused) {
            note(StudyException.fault("nothing was judged: " + refused.getMessage()));
            return Optional.of(graded);
        }
        judged.flatMap(Judges.Judged::shortfall).ifPresent(this::note);
        return judged.map(Judges.Judged::value);
    }

    private <T> T during(Run.Stage stage, Function<Control, T> work) {
        return listener.during(stage, settings.control, work);
    }

    private void note(StudyException shortfall) {
        shortfalls.add(shortfall);
        listener.shortfall(shortfall);
    }
}
