package dev.study.core.internal.series;

import dev.study.core.Schedule;
import dev.study.core.internal.plan.ConcurrencyGroup;
import dev.study.core.meter.Meter;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;

/**
 * Hands out a series' unfinished trials. Each group goes at its own pace, unless they share a limited budget. Then the
 * trials start in the schedule's order, and only while the budget covers those that have begun.
 */
final class TrialQueue {
    private static final long LOOK_AGAIN_MILLIS = 100;

    private final Schedule schedule;
    private final BitSet taken;
    private final Meter meter;
    private final boolean limited;
    private final Map<ConcurrencyGroup, Integer> cursors = new HashMap<>();
    private final Map<ConcurrencyGroup, Integer> running = new HashMap<>();

    /** The groups in which nothing is known yet of what a trial costs. They run one until it is. */
    private final List<ConcurrencyGroup> unmeasured;

    private int first;

    TrialQueue(Schedule schedule, BitSet finished, Meter meter, boolean limited, List<ConcurrencyGroup> unmeasured) {
        this.schedule = schedule;
        this.taken = (BitSet) finished.clone();
        this.meter = meter;
        this.limited = limited;
        this.unmeasured = new ArrayList<>(unmeasured);
    }

    /** Waits for the group's next trial. Gives its place in the schedule, or -1 if there is none or none may start. */
    synchronized int take(ConcurrencyGroup group, BooleanSupplier mayStart) throws InterruptedException {
        while (mayStart.getAsBoolean()) {
            int index = taken.nextClearBit(cursors.getOrDefault(group, 0));
            while (index < schedule.size()
                    && !group.arms().contains(schedule.get(index).arm())) {
                index = taken.nextClearBit(index + 1);
            }
            cursors.put(group, index);
            if (index >= schedule.size()) {
                break;
            }
            first = taken.nextClearBit(first);
            if (!limited || (index == first && affords(group))) {
                taken.set(index);
                running.merge(group, 1, Integer::sum);
                notifyAll();
                return index;
            }
            wait(LOOK_AGAIN_MILLIS);
        }
        return -1;
    }

    private boolean affords(ConcurrencyGroup group) {
        int all = running.values().stream().mapToInt(Integer::intValue).sum();
        return all == 0
                || (meter.affordsTrials(all + 1)
                        && (!unmeasured.contains(group) || running.getOrDefault(group, 0) == 0));
    }

    synchronized void ended(ConcurrencyGroup group) {
        running.merge(group, -1, Integer::sum);
        unmeasured.remove(group);
        notifyAll();
    }

    /** The next trial that nobody took, or -1. */
    synchronized int takeLeftOver() {
        first = taken.nextClearBit(first);
        return first < schedule.size() ? first++ : -1;
    }
}
