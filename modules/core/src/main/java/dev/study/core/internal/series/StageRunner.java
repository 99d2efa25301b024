package dev.study.core.internal.series;

import dev.study.core.Exchange;
import dev.study.core.Look;
import dev.study.core.TrialId;
import dev.study.core.internal.driver.StoredExchanges;
import dev.study.core.internal.io.SecretRedactor;
import dev.study.core.internal.plan.StudyPlan;
import dev.study.core.internal.storage.Journal;
import dev.study.core.internal.storage.ResultFolder;
import dev.study.core.meter.Source;
import dev.study.core.result.Result;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Runs a result's unfinished trials, a stage at a time, and takes the look that ends each. A stage begins as a resume
 * does, from the journal alone, so a run stops at the same place however often it was interrupted.
 */
final class StageRunner {
    /** How far the trials got. */
    enum Ending {
        INTERRUPTED,
        WHOLE,
        /** Whole, in one segment that is on the disk as it was written. */
        WHOLE_AND_INTACT
    }

    private final StudyPlan plan;
    private final ResultFolder folder;
    private final TrialExecutor executor;
    private final @Nullable ReplaySource replay;
    private final @Nullable TrialReuse reuse;

    StageRunner(StudyPlan plan, ResultFolder folder, EarlierResults sources, TrialExecutor executor) {
        this.plan = plan;
        this.folder = folder;
        this.executor = executor;
        this.replay = sources.replay();
        this.reuse = sources.reuse() == null ? null : new TrialReuse(sources.reuse(), plan);
    }

    /** Runs a study that has no {@code until}. {@code stored} gives the replies that a trial has paid for. */
    Ending run(SeriesTotals totals, Function<TrialId, List<Exchange>> stored) throws IOException {
        Function<TrialId, StoredExchanges> recordings = trial -> {
            StoredExchanges others = replay == null ? StoredExchanges.NONE : replay.recording(plan, trial);
            if (reuse != null && others.spare().isEmpty()) {
                others = others.withSpare(reuse.repliesBeforeFault(trial), Source.REUSE);
            }
            return others.resuming(totals.starts(trial) == 0 ? List.of() : stored.apply(trial));
        };
        ResultLifecycle.sync(folder);
        var journal = new Journal(folder, plan.declaration().secrets());
        try (journal) {
            if (reuse != null) {
                reuse.copy(journal, totals);
            }
            if (!executor.run(journal, totals, recordings)) {
                return Ending.INTERRUPTED;
            }
        }
        return journal.holds(plan.schedule().size()) ? Ending.WHOLE_AND_INTACT : Ending.WHOLE;
    }

    /** Runs a study that has {@code until}. */
    Ending run(LookTaker looks) throws IOException {
        while (true) {
            try (Result before = Result.openAsItIs(folder.root())) {
                if (before.finished() == before.trials().size()) {
                    return Ending.WHOLE;
                }
                SeriesTotals totals = SeriesTotals.of(before);
                totals.charge(looks.spent(before));
                totals.holdBack(plan.schedule(), before.stages());
                if (run(totals, trial -> ResultLifecycle.stored(before, trial)) == Ending.INTERRUPTED) {
                    return Ending.INTERRUPTED;
                }
                if (!before.stages().awaitsLook()) {
                    return Ending.WHOLE;
                }
            }
            if (!look(looks)) {
                return Ending.INTERRUPTED;
            }
        }
    }

    private boolean look(LookTaker looks) throws IOException {
        Optional<Look> look;
        try (Result result = Result.openAsItIs(folder.root())) {
            look = looks.look(result);
        }
        if (look.isPresent()) {
            try (var journal = new Journal(folder, new SecretRedactor())) {
                journal.append(look.get());
            }
        }
        return look.isPresent();
    }
}
