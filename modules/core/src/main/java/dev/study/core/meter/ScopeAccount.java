package dev.study.core.meter;

import dev.study.core.Stop;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** One scope's limits, what it has spent, and what its open tickets hold. The meter's lock guards it. */
final class ScopeAccount {
    final String name;
    final Limits limits;
    Amount settled;
    Amount reserved = Amount.ZERO;

    ScopeAccount(String name, Limits limits, Amount settled) {
        this.name = name;
        this.limits = limits;
        this.settled = settled;
    }

    /** The first limit that {@code more} would pass on top of what is settled, or null. */
    @Nullable
    Stop passedBy(Amount more) {
        // Exact, since a sum that stopped at the largest count would fit a limit of that size.
        if (more.calls() > limits.calls() - settled.calls()) {
            return stop("calls", limits.calls(), Amount.sum(settled.calls(), more.calls()));
        }
        if (more.tokens() > limits.tokens() - settled.tokens()) {
            return stop("tokens", limits.tokens(), Amount.sum(settled.tokens(), more.tokens()));
        }
        if (more.bytes() > limits.bytes() - settled.bytes()) {
            return stop("bytes", limits.bytes(), Amount.sum(settled.bytes(), more.bytes()));
        }
        BigDecimal money = settled.usd().add(more.usd());
        return limits.usd() != null && money.compareTo(limits.usd()) > 0
                ? new Stop("scope", name + " usd", limits.usd(), money)
                : null;
    }

    /** Whether {@code more} fits beside the open tickets. */
    boolean fits(Amount more) {
        return more.tokens() <= Long.MAX_VALUE - reserved.tokens()
                && more.bytes() <= Long.MAX_VALUE - reserved.bytes()
                && passedBy(reserved.plus(more)) == null;
    }

    Stop stop(String quantity, long max, long consumed) {
        return Stop.of("scope", name + " " + quantity, max, consumed);
    }
}
