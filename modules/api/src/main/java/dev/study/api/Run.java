package dev.study.api;

import dev.study.core.Control;
import dev.study.core.StudyException;
import dev.study.core.result.Result;
import dev.study.grading.Grading;
import dev.study.report.Report;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * What {@link Study#run(Run.Listener)} made, as far as it got. Close it.
 *
 * @param result unsealed when the trials were stopped
 * @param grading the last one, which holds the judges' labels if they gave any; none when the trials were stopped
 * @param report none when the trials or the judges were stopped
 * @param shortfalls why the run says less than its study set out to learn, in the order of the stages
 */
public record Run(Result result, Optional<Grading> grading, Optional<Report> report, List<StudyException> shortfalls)
        implements AutoCloseable {
    /** A part of a run that shows progress and can be stopped. Grading is one only on a cluster. */
    public enum Stage {
        TRIALS,
        GRADING,
        JUDGING
    }

    /** Follows a run, on the thread that called it. */
    public interface Listener {
        /** Is told of each shortfall as its stage ends, such as trials that never ran or judges who could not start. */
        void shortfall(StudyException why);

        /** Does a stage's work, under the study's {@code control} or under another. */
        default <T> T during(Stage stage, Control control, Function<Control, T> work) {
            return work.apply(control);
        }
    }

    /** The report of a run that was not stopped. */
    public Report requireReport() {
        result.requireSealed();
        return report.orElseThrow(() -> StudyException.custody(
                "the judging of " + result.path() + " was interrupted\n  fix: finish it with study judge"));
    }

    @Override
    public void close() {
        result.close();
    }
}
