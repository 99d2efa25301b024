package dev.study.api;

import dev.study.core.internal.tree.Node;
import dev.study.core.meter.Amount;
import dev.study.core.meter.Limits;
import dev.study.core.result.Result;
import dev.study.evaluator.Decision;
import dev.study.evaluator.internal.turn.Sponsor;
import dev.study.grading.internal.judge.GradingBudget;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Holds the agents of one grading's {@code evaluate} assertions to the study's limits. */
final class AgentSpending {
    /** Evaluations take turns, since each may need all that is left. */
    private final Lock turn = new ReentrantLock();

    private boolean expected;
    private volatile @Nullable Result charged;
    private Limits left = Limits.NONE;

    /** Called while the rubric is read, by an assertion that may have agents. */
    void expect() {
        expected = true;
    }

    /** Called before grading begins. */
    void open(Result result, Node rubric) {
        if (!expected) {
            return;
        }
        var budget = new GradingBudget(Planned.stored(result), rubric);
        if (!budget.most().equals(Limits.NONE)) {
            synchronized (this) {
                left = budget.left(result);
            }
            charged = result;
        }
    }

    /** Whether there are limits to hold. They are held in this process, so a cluster's workers cannot grade. */
    boolean limited() {
        return charged != null;
    }

    Decision evaluate(Function<Sponsor, Decision> evaluation) {
        Result result = charged;
        if (result == null) {
            return evaluation.apply(Sponsor.NONE);
        }
        turn.lock();
        try {
            long began = System.nanoTime();
            Decision decision = evaluation.apply(new Sponsor(left(), amount -> charge(result, 0, amount)));
            charge(result, TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - began), Amount.ZERO);
            return decision;
        } finally {
            turn.unlock();
        }
    }

    private synchronized Limits left() {
        return left;
    }

    private synchronized void charge(Result result, long millis, Amount amount) {
        left = left.minus(GradingBudget.chargeAgents(result, millis, amount));
    }
}
