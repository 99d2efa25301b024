package dev.study.core.internal.series;

import static java.util.Objects.requireNonNullElse;

import dev.study.core.Attempt;
import dev.study.core.Cause;
import dev.study.core.Evidence;
import dev.study.core.Exchange;
import dev.study.core.Failure;
import dev.study.core.Observation;
import dev.study.core.Scenario;
import dev.study.core.Schedule;
import dev.study.core.TrialId;
import dev.study.core.internal.plan.StudyPlan;
import dev.study.core.internal.storage.Journal;
import dev.study.core.internal.storage.JournalRowType;
import dev.study.core.meter.Admission;
import dev.study.core.meter.Amount;
import dev.study.core.meter.Limits;
import dev.study.core.meter.Source;
import dev.study.core.result.Call;
import dev.study.core.result.History;
import dev.study.core.result.Result;
import dev.study.core.result.Stages;
import java.math.BigDecimal;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The trials that a series has finished and the budget that it has used, counted from the rows of its result. */
public final class SeriesTotals {
    final BitSet finished = new BitSet();
    long productBytes;
    long evidenceBytes;
    Amount spent = Amount.ZERO;
    long elapsed;
    int failures;
    /** Of the trials that count as finished, those that wait for a look, and those that a look made needless. */
    private int waiting;

    private int needless;
    /** The failure that ended the series, if it had ended before it could be sealed. */
    @Nullable
    Failure ending;

    private final Set<String> answered = new TreeSet<>();
    private final Map<TrialId, Integer> starts = new HashMap<>();

    static SeriesTotals of(Result earlier) {
        var totals = new SeriesTotals();
        totals.elapsed = earlier.elapsed();
        boolean stopsOnFailure = earlier.manifest().definition().onFailure().equals("stop");
        Schedule schedule = earlier.manifest().definition().schedule();
        for (TrialId trial : earlier.trials()) {
            totals.addTrial(trial, schedule.indexOf(trial), earlier.history(trial), stopsOnFailure);
        }
        return totals;
    }

    /** Counts what was spent outside the trials. */
    void charge(Limits used) {
        spent = spent.plus(
                new Amount(used.calls(), used.tokens(), used.bytes(), requireNonNullElse(used.usd(), BigDecimal.ZERO)));
        elapsed = Amount.sum(elapsed, used.duration());
    }

    /** Counts every trial past the next look as finished, so that no executor starts it. */
    void holdBack(Schedule schedule, Stages stages) {
        for (int index = 0; index < schedule.size(); index++) {
            TrialId trial = schedule.get(index);
            if (!stages.reached(trial)) {
                finished.set(index);
                waiting += stages.needs(trial) ? 1 : 0;
                needless += stages.needs(trial) ? 0 : 1;
            }
        }
    }

    /** How many trials count as finished, and have no attempt. */
    public int heldBack() {
        return waiting + needless;
    }

    /** How many of those will never run. */
    public int needless() {
        return needless;
    }

    /** Adds the rows of a trial that it has not counted yet. {@code index} is the trial's place in the schedule. */
    public void addTrial(TrialId trial, int index, History history, boolean stopsOnFailure) {
        for (Call call : history.distinctCalls()) {
            call.answeredBy().ifPresent(answered::add);
            if (call.admission().source().chargesSeries()) {
                spent = spent.plus(call.charged());
            }
        }
        Attempt attempt = history.attempt();
        if (attempt != null) {
            finished.set(index);
            add(attempt, history.evidence(), stopsOnFailure);
        } else if (history.starts() > 0) {
            starts.put(trial, history.starts());
        }
    }

    private void add(Attempt attempt, List<Evidence> evidence, boolean stopsOnFailure) {
        Failure failure = attempt.failure();
        failures += failure == null ? 0 : 1;
        if (attempt.reused() != null) {
            return;
        }
        boolean seriesLimit =
                failure != null && failure.stop() != null && failure.stop().ofSeries();
        if (ending == null && (stopsOnFailure || seriesLimit || !attempt.executed())) {
            ending = failure;
        }
        for (Observation observation : attempt.observations()) {
            if (observation.product() != null) {
                productBytes += TrialByteLimiter.size(observation.product().value());
            }
        }
        evidence.forEach(row -> evidenceBytes += TrialByteLimiter.size(row.value()));
        attempt.files().forEach(file -> evidenceBytes += file.bytes());
    }

    /** The replies that one start paid for. A request that the user cancelled has none. */
    public static List<Exchange> paidFor(List<Call> calls, List<Exchange> exchanges) {
        Set<Integer> fedAgain = calls.stream()
                .map(Call::admission)
                .filter(admission -> admission.source() == Source.RESUME)
                .map(Admission::ticket)
                .collect(Collectors.toSet());
        return exchanges.stream()
                .filter(exchange -> !fedAgain.contains(exchange.ticket()))
                .filter(exchange ->
                        exchange.failure() == null || exchange.failure().cause() != Cause.INTERRUPTED)
                .toList();
    }

    /** Stores the attempt of a trial that will not run now, because of {@code cause}. */
    public void leaveOut(Journal journal, StudyPlan plan, TrialId trial, Failure cause) {
        Scenario scenario = plan.scenarios().get(trial);
        leaveOut(journal, Attempt.unexecuted(trial, scenario, plan.key(trial, scenario), cause), starts(trial));
    }

    /** A trial that was cut off earlier did execute, and its attempt says so. */
    static void leaveOut(Journal journal, Attempt unexecuted, int starts) {
        var attempt = new Attempt(
                unexecuted.trial(),
                starts > 0,
                unexecuted.observations(),
                unexecuted.failure(),
                0,
                unexecuted.key(),
                List.of(),
                false,
                false,
                null);
        journal.append(attempt.trial(), starts, JournalRowType.ATTEMPT, 0, attempt);
    }

    /** How often an unfinished trial has been started. */
    public int starts(TrialId trial) {
        return starts.getOrDefault(trial, 0);
    }

    /** The models that have given a whole reply, as {@code provider/name}. */
    public Set<String> answered() {
        return answered;
    }

    public boolean finished(int index) {
        return finished.get(index);
    }

    public @Nullable Failure ending() {
        return ending;
    }

    /** The milliseconds that earlier runs of the series took. */
    public long elapsed() {
        return elapsed;
    }

    public Amount spent() {
        return spent;
    }

    public long productBytes() {
        return productBytes;
    }

    public long evidenceBytes() {
        return evidenceBytes;
    }

    public int done() {
        return finished.cardinality();
    }

    public int failures() {
        return failures;
    }
}
