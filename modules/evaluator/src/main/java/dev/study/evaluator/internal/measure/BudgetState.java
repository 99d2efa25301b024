package dev.study.evaluator.internal.measure;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What a calibration or campaign has run and spent, worked out from its budget events so far. */
public final class BudgetState {
    /** An evaluation that is still to be run. */
    public record PendingEvaluation(String item, int round) {}

    private final BudgetEvent.Opened opened;
    private final List<BatchEvaluation> runs = new ArrayList<>();
    private final Map<String, BatchEvaluation> latest = new HashMap<>();
    private final Set<String> consumed = new LinkedHashSet<>();
    private BudgetEvent.@Nullable Increased growth;
    private int runsBeforeChange;
    private int spent;
    private long duration;

    BudgetState(BudgetEvent.Opened opened) {
        this.opened = opened;
    }

    /** Returns false, and changes nothing, if the event cannot follow those before it. */
    boolean apply(BudgetEvent event) {
        if (event instanceof BudgetEvent.Started start && mayStart(start)) {
            var run = new BatchEvaluation(
                    start.run(), start.item(), start.round(), start.evaluator(), start.reserved(), null);
            runs.add(run);
            latest.put(run.item(), run);
            spent += run.charged();
        } else if (event instanceof BudgetEvent.Ended end && unfinished().isPresent() && end.run() == runs.size()) {
            BatchEvaluation run = unfinished().orElseThrow().endedWith(end.outcome());
            runs.set(end.run() - 1, run);
            latest.put(run.item(), run);
            spent += run.charged() - run.reserved();
            duration += end.duration();
        } else if (event instanceof BudgetEvent.Increased grown && growth == null) {
            growth = grown;
        } else if (event instanceof BudgetEvent.HoldoutConsumed holdout && consumed.add(holdout.item())) {
            runsBeforeChange = runs.size();
        } else {
            return false;
        }
        return true;
    }

    private boolean mayStart(BudgetEvent.Started start) {
        return unfinished().isEmpty()
                && start.run() == runs.size() + 1
                && opened.items().containsKey(start.item())
                && start.round()
                        == latest(start.item()).map(run -> run.round() + 1).orElse(0)
                && start.reserved() <= left();
    }

    BudgetEvent.Opened opened() {
        return opened;
    }

    public List<BatchEvaluation> runs() {
        return List.copyOf(runs);
    }

    int nextNumber() {
        return runs.size() + 1;
    }

    Optional<BatchEvaluation> unfinished() {
        return runs.isEmpty()
                ? Optional.empty()
                : Optional.of(runs.get(runs.size() - 1)).filter(run -> run.outcome() == null);
    }

    public Optional<BatchEvaluation> latest(String item) {
        return Optional.ofNullable(latest.get(item));
    }

    public int granted() {
        return opened.invocations()
                + growth().map(BudgetEvent.Increased::invocations).orElse(0);
    }

    public int spent() {
        return spent;
    }

    /** The milliseconds that its evaluations have taken. */
    long duration() {
        return duration;
    }

    int left() {
        return granted() - spent;
    }

    public Optional<BudgetEvent.Increased> growth() {
        return Optional.ofNullable(growth);
    }

    Set<String> consumed() {
        return Set.copyOf(consumed);
    }

    /** The runs since a holdout was last marked consumed. */
    List<BatchEvaluation> runsSinceChange() {
        return List.copyOf(runs.subList(runsBeforeChange, runs.size()));
    }

    /** Those of the items that have never been started. */
    List<PendingEvaluation> firstPass(List<String> items) {
        return items.stream()
                .filter(item -> !latest.containsKey(item))
                .map(item -> new PendingEvaluation(item, 0))
                .toList();
    }

    /** The earliest recheck that some item still needs, so one that was cut short is finished before another begins. */
    List<PendingEvaluation> recheck(List<String> items, Predicate<BatchEvaluation> needsAnother) {
        List<BatchEvaluation> due = items.stream()
                .flatMap(item -> latest(item).stream())
                .filter(needsAnother)
                .toList();
        int earliest = due.stream().mapToInt(BatchEvaluation::round).min().orElse(0);
        return due.stream()
                .filter(run -> run.round() == earliest)
                .map(run -> new PendingEvaluation(run.item(), earliest + 1))
                .toList();
    }

    /** Those of the items that have never been started, or whose job has not. */
    List<String> waiting(List<String> items, List<PendingEvaluation> jobs) {
        Map<String, Integer> rounds = new HashMap<>();
        jobs.forEach(job -> rounds.put(job.item(), job.round()));
        return items.stream()
                .filter(item -> latest(item).map(BatchEvaluation::round).orElse(-1) < rounds.getOrDefault(item, 0))
                .toList();
    }
}
