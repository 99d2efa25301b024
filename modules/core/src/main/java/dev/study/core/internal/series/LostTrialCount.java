package dev.study.core.internal.series;

import static java.util.Objects.requireNonNull;

import dev.study.core.Attempt;
import dev.study.core.Cause;
import dev.study.core.Failure;
import dev.study.core.StudyException;
import dev.study.core.TrialId;
import dev.study.core.result.Result;
import dev.study.spi.internal.Text;
import java.util.Locale;
import java.util.Optional;

/** Counts the trials of a sealed result that gave nothing through no fault of their arm, and names the main cause. */
public final class LostTrialCount {
    private LostTrialCount() {}

    public static Optional<StudyException> of(Result result) {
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
