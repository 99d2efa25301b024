package dev.study.core;

import java.util.List;
import java.util.Objects;

/**
 * The order of a study's trials: by repetition, then scenario, then arm.
 *
 * @param order for each repetition, the arms' positions from 1; when empty, the order rotates by one each repetition
 */
public record Schedule(int arms, int scenarios, int repetitions, List<List<Integer>> order) {
    public static final int MAX_TRIALS = 1_000_000;

    public Schedule {
        if (arms < 1 || scenarios < 1 || repetitions < 1 || (double) arms * scenarios * repetitions > MAX_TRIALS) {
            throw new IllegalArgumentException("a schedule has from 1 to " + MAX_TRIALS + " trials");
        }
    }

    public int size() {
        return arms * scenarios * repetitions;
    }

    public TrialId get(int index) {
        int repetition = index / (arms * scenarios);
        int turn = index % arms;
        int arm = order.isEmpty()
                ? (turn + repetition) % arms + 1
                : order.get(repetition).get(turn);
        return new TrialId(repetition + 1, index / arms % scenarios + 1, arm);
    }

    /** The trial's place in the order, or -1 when it is not scheduled. */
    public int indexOf(TrialId trial) {
        if (trial.repetition() > repetitions || trial.scenario() > scenarios || trial.arm() > arms) {
            return -1;
        }
        int repetition = trial.repetition() - 1;
        int turn = order.isEmpty()
                ? Math.floorMod(trial.arm() - 1 - repetition, arms)
                : order.get(repetition).indexOf(trial.arm());
        return (repetition * scenarios + trial.scenario() - 1) * arms + turn;
    }

    /** Every trial in order, computed as it is asked for. */
    public List<TrialId> trials() {
        return new java.util.AbstractList<>() {
            @Override
            public TrialId get(int index) {
                return Schedule.this.get(Objects.checkIndex(index, size()));
            }

            @Override
            public int size() {
                return Schedule.this.size();
            }
        };
    }
}
