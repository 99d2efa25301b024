package dev.study.evaluator.internal.turn;

import dev.study.core.meter.Amount;
import dev.study.evaluator.Budget;
import dev.study.evaluator.Decision;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** What an evaluation's turns have used of its budget. */
public final class Tally {
    private final Budget budget;
    private final Set<String> models = new LinkedHashSet<>();
    private Amount spent = Amount.ZERO;
    private boolean priced = true;
    private int invocations;

    public Tally(Budget budget) {
        this.budget = budget;
    }

    /** Returns the turn's number. Nothing gives one back. */
    synchronized int reserve() {
        return ++invocations;
    }

    synchronized int invocationsLeft() {
        return budget.invocations() - invocations;
    }

    synchronized void charge(Amount amount, boolean hasPrice) {
        spent = spent.plus(amount);
        priced &= hasPrice;
    }

    synchronized void heard(String model) {
        models.add(model);
    }

    /** So many thirds of the tokens and money that are left. */
    synchronized Budget share(int thirds, long duration) {
        long tokens = Math.max(0, budget.tokens() - spent.tokens());
        BigDecimal usd = budget.usd() == null
                ? null
                : budget.usd()
                        .subtract(spent.usd())
                        .max(BigDecimal.ZERO)
                        .multiply(BigDecimal.valueOf(thirds))
                        .divide(BigDecimal.valueOf(3), 12, RoundingMode.DOWN)
                        .stripTrailingZeros();
        return new Budget(1, duration, tokens - tokens / 3 * (3 - thirds), usd);
    }

    public synchronized Decision.Cost cost(int actions, long duration) {
        return new Decision.Cost(
                invocations, actions, duration, spent.tokens(), priced ? spent.usd() : null, List.copyOf(models));
    }
}
