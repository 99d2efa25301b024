package dev.study.evaluator.internal.assertion;

import dev.study.core.TrialId;
import dev.study.core.internal.io.SecretRedactor;
import dev.study.core.meter.Amount;
import dev.study.core.meter.Limits;
import dev.study.core.result.Call;
import dev.study.core.result.Result;
import dev.study.evaluator.Decision;
import dev.study.evaluator.Judgment;
import dev.study.evaluator.internal.agent.AgentSettings;
import dev.study.evaluator.internal.manifest.EvaluationManifest;
import dev.study.evaluator.internal.turn.EnclosingStudyBudget;
import dev.study.grading.JudgeCall;
import dev.study.grading.internal.ResultGrader;
import dev.study.grading.internal.judge.GradingBudget;
import dev.study.spi.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Holds the agents of one grading's {@code evaluate} assertions to the study's limits, and keeps their requests. */
public final class EvaluateAssertionBudget {
    /** Evaluations take turns, since each may need all that is left. */
    private final Lock turn = new ReentrantLock();

    private final List<JudgeCall> calls = new ArrayList<>();
    private @Nullable Node money;
    private int unfunded;
    private boolean expected;
    private volatile @Nullable Result charged;
    private Limits left = Limits.NONE;

    /** For a study that has not run yet, and so can still be given the prices that it needs. */
    public static EvaluateAssertionBudget planned(Node study) {
        var spending = new EvaluateAssertionBudget();
        for (Node limited : List.of(study, study.get("judging"))) {
            Node series = limited.get("bounds").get("series");
            if (series.has("usd")) {
                spending.money = series;
            }
        }
        return spending;
    }

    /** Under a limit on money, notes each model of the manifest that has no price. */
    void requirePrices(EvaluationManifest manifest, Map<String, String> environment) {
        if (money != null && manifest.budget().usd() == null) {
            AgentSettings.read(
                    manifest.root().with("budget", money),
                    environment,
                    new SecretRedactor(),
                    AgentSettings.CustomAgents.NONE);
        }
    }

    /** Called while the rubric is read, by an assertion that may have agents. */
    void expect() {
        expected = true;
    }

    /** Called before grading begins. */
    public void open(Result result, Supplier<Node> study, Node rubric) {
        if (!expected) {
            return;
        }
        var budget = new GradingBudget(study.get(), rubric);
        if (!budget.most().equals(Limits.NONE)) {
            synchronized (this) {
                left = budget.left(result);
            }
            charged = result;
        }
    }

    /** Whether there are limits to hold. They are held in this process, so a cluster's workers cannot grade. */
    public boolean limited() {
        return charged != null;
    }

    Decision evaluate(TrialId trial, Function<EnclosingStudyBudget, Decision> evaluation) {
        Result result = charged;
        if (result == null) {
            return evaluation.apply(new EnclosingStudyBudget(Limits.NONE, call -> keep(trial, call), () -> {}));
        }
        turn.lock();
        try {
            long began = System.nanoTime();
            var refused = new AtomicBoolean();
            Decision decision = evaluation.apply(new EnclosingStudyBudget(
                    left(),
                    call -> {
                        keep(trial, call);
                        charge(result, 0, call.charged());
                    },
                    () -> refused.set(true)));
            charge(result, TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - began), Amount.ZERO);
            boolean undecided = decision.judgment() != Judgment.PASS && decision.judgment() != Judgment.FAIL;
            if (undecided && (refused.get() || left().duration() == 0)) {
                synchronized (this) {
                    unfunded++;
                }
            }
            return decision;
        } finally {
            turn.unlock();
        }
    }

    public synchronized ResultGrader.Agents used() {
        return new ResultGrader.Agents(List.copyOf(calls), unfunded);
    }

    private synchronized void keep(TrialId trial, Call call) {
        calls.add(new JudgeCall(trial, call));
    }

    private synchronized Limits left() {
        return left;
    }

    private synchronized void charge(Result result, long millis, Amount amount) {
        left = left.minus(GradingBudget.chargeAgents(result, millis, amount));
    }
}
