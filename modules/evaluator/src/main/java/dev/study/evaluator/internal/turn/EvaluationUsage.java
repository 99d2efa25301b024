package dev.study.evaluator.internal.turn;

import static java.util.Objects.requireNonNullElse;

import dev.study.core.meter.Amount;
import dev.study.core.meter.Limits;
import dev.study.core.meter.Usage;
import dev.study.core.result.Call;
import dev.study.evaluator.Budget;
import dev.study.evaluator.Decision;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.LongUnaryOperator;

/** Counts what an evaluation's turns have used of its budget. */
public final class EvaluationUsage {
    private final Budget budget;
    private final EnclosingStudyBudget studyBudget;
    private final Set<String> models = new LinkedHashSet<>();
    private Amount spent = Amount.ZERO;
    private boolean priced = true;
    private int invocations;
    private long input;
    private long cached;
    private long output;

    public EvaluationUsage(Budget budget, EnclosingStudyBudget studyBudget) {
        this.studyBudget = studyBudget;
        this.budget = budget;
    }

    /** Uses up one invocation, which is never refunded, and returns the turn's number. */
    synchronized int reserve() {
        return ++invocations;
    }

    synchronized int invocationsLeft() {
        return budget.invocations() - invocations;
    }

    synchronized void charge(Call call) {
        spent = spent.plus(call.charged());
        priced &= call.admission().priced();
        Usage.ModelCall reported = call.usage().call();
        if (reported != null) {
            input = Amount.sum(input, requireNonNullElse(reported.input(), 0L));
            cached = Amount.sum(cached, requireNonNullElse(reported.cachedInput(), 0L));
            output = Amount.sum(output, requireNonNullElse(reported.output(), 0L));
        }
        studyBudget.charged().accept(call);
    }

    void refused() {
        studyBudget.refused().run();
    }

    synchronized void addModel(String model) {
        models.add(model);
    }

    /** So many thirds of what is left. */
    synchronized Limits share(int thirds, long duration) {
        Limits left = new Limits(duration, Long.MAX_VALUE, budget.tokens(), Long.MAX_VALUE, budget.usd())
                .within(studyBudget.left())
                .minus(new Limits(0, spent.calls(), spent.tokens(), spent.bytes(), spent.usd()));
        LongUnaryOperator part = whole -> whole - whole / 3 * (3 - thirds);
        BigDecimal usd = left.usd() == null
                ? null
                : left.usd()
                        .multiply(BigDecimal.valueOf(thirds))
                        .divide(BigDecimal.valueOf(3), 12, RoundingMode.DOWN)
                        .stripTrailingZeros();
        return new Limits(
                duration,
                part.applyAsLong(left.calls()),
                part.applyAsLong(left.tokens()),
                part.applyAsLong(left.bytes()),
                usd);
    }

    public synchronized Decision.Cost cost(int actions, long duration) {
        return new Decision.Cost(
                invocations,
                actions,
                duration,
                spent.tokens(),
                input,
                cached,
                output,
                priced ? spent.usd() : null,
                List.copyOf(models));
    }
}
