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

/** What has been run and spent, as the events so far give it. */
public final class Books {
    /** An evaluation that is still to be run. */
    public record Job(String item, int round) {}

    private final Event.Opened opened;
    private final List<Run> runs = new ArrayList<>();
    private final Map<String, Run> latest = new HashMap<>();
    private final Set<String> consumed = new LinkedHashSet<>();
    private Event.@Nullable Grown growth;
    private int runsBeforeChange;
    private int spent;

    Books(Event.Opened opened) {
        this.opened = opened;
    }

    /** Returns false, and changes nothing, if the event cannot follow those before it. */
    boolean apply(Event event) {
        if (event instanceof Event.Started start && mayStart(start)) {
            var run = new Run(start.run(), start.item(), start.round(), start.evaluator(), start.reserved(), null);
            runs.add(run);
            latest.put(run.item(), run);
            spent += run.charged();
        } else if (event instanceof Event.Ended end && unfinished().isPresent() && end.run() == runs.size()) {
            Run run = unfinished().orElseThrow().endedWith(end.outcome());
            runs.set(end.run() - 1, run);
            latest.put(run.item(), run);
            spent += run.charged() - run.reserved();
        } else if (event instanceof Event.Grown grown && growth == null) {
            growth = grown;
        } else if (event instanceof Event.Consumed holdout && consumed.add(holdout.item())) {
            runsBeforeChange = runs.size();
        } else {
            return false;
        }
        return true;
    }

    private boolean mayStart(Event.Started start) {
        return unfinished().isEmpty()
                && start.run() == runs.size() + 1
                && opened.items().containsKey(start.item())
                && start.round()
                        == latest(start.item()).map(run -> run.round() + 1).orElse(0)
                && start.reserved() <= left();
    }

    Event.Opened opened() {
        return opened;
    }

    public List<Run> runs() {
        return List.copyOf(runs);
    }

    int nextNumber() {
        return runs.size() + 1;
    }

    Optional<Run> unfinished() {
        return runs.isEmpty()
                ? Optional.empty()
                : Optional.of(runs.get(runs.size() - 1)).filter(run -> run.outcome() == null);
    }

    public Optional<Run> latest(String item) {
        return Optional.ofNullable(latest.get(item));
    }

    public int granted() {
        return opened.invocations() + growth().map(Event.Grown::invocations).orElse(0);
    }

    public int spent() {
        return spent;
    }

    int left() {
        return granted() - spent;
    }

    public Optional<Event.Grown> growth() {
        return Optional.ofNullable(growth);
    }

    Set<String> consumed() {
        return Set.copyOf(consumed);
    }

    /** The runs since a holdout was last marked consumed. */
    List<Run> runsSinceChange() {
        return List.copyOf(runs.subList(runsBeforeChange, runs.size()));
    }

    /** Those of the items that have never been started. */
    List<Job> firstPass(List<String> items) {
        return items.stream()
                .filter(item -> !latest.containsKey(item))
                .map(item -> new Job(item, 0))
                .toList();
    }

    /** The earliest recheck that some item still needs, so one that was cut short is finished before another begins. */
    List<Job> recheck(List<String> items, Predicate<Run> needsAnother) {
        List<Run> due = items.stream()
                .flatMap(item -> latest(item).stream())
                .filter(needsAnother)
                .toList();
        int earliest = due.stream().mapToInt(Run::round).min().orElse(0);
        return due.stream()
                .filter(run -> run.round() == earliest)
                .map(run -> new Job(run.item(), earliest + 1))
                .toList();
    }

    /** Those of the items that have never been started, or whose job has not. */
    List<String> waiting(List<String> items, List<Job> jobs) {
        Map<String, Integer> rounds = new HashMap<>();
        jobs.forEach(job -> rounds.put(job.item(), job.round()));
        return items.stream()
                .filter(item -> latest(item).map(Run::round).orElse(-1) < rounds.getOrDefault(item, 0))
                .toList();
    }
}
