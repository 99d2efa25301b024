package dev.study.core.meter;

import static java.util.Objects.requireNonNull;

import dev.study.core.Failure;
import dev.study.core.FailureException;
import dev.study.core.Stop;
import java.math.BigDecimal;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** A reservation of budget for one request. It is settled exactly once. */
public final class Ticket {
    final TrialMeter trial;
    final Ask ask;
    final List<ScopeAccount> accounts;
    final Thread asker;
    final long admittedAt;
    /** Where its own deadline counts from. The meter's lock guards it. */
    long timedFrom;

    volatile BooleanSupplier queued = () -> false;
    volatile boolean resend;
    volatile boolean refused;
    private final Admission admission;
    private final Stop byteLimit;
    private final AtomicBoolean settled = new AtomicBoolean();

    Ticket(WaitingRequest waiter, Admission admission, Stop byteLimit, long admittedAt) {
        this.trial = waiter.trial;
        this.ask = waiter.ask;
        this.accounts = waiter.accounts;
        this.asker = waiter.asker;
        this.admission = admission;
        this.byteLimit = byteLimit;
        this.admittedAt = admittedAt;
        this.timedFrom = admittedAt;
    }

    public Admission admission() {
        return admission;
    }

    /**
     * Charges what was used and frees the rest.
     *
     * @throws FailureException when the usage is above the ceiling; it is charged as measured all the same
     */
    public void settle(Usage usage) {
        Failure overrun = end(usage, null);
        if (overrun != null) {
            throw new FailureException(overrun);
        }
    }

    /** Settles a request that failed. What {@code usage} leaves unknown is charged at the ceiling. */
    public void fail(Failure failure, Usage usage) {
        Failure overrun = end(usage, failure);
        if (overrun != null) {
            throw new FailureException(overrun);
        }
    }

    /** Settles a request that the provider turned away for now. It is charged nothing, not even a call or its time. */
    public void refuse(Failure failure, Usage usage) {
        refused = true;
        fail(failure, usage);
    }

    /** While {@code waiting} holds, the request only stands in a server's queue, and its time has not begun. */
    public void queuedWhile(BooleanSupplier waiting) {
        queued = waiting;
    }

    /** Notes, for its settlement, that the request was sent before. */
    public void markResend() {
        resend = true;
    }

    public boolean open() {
        return !settled.get();
    }

    /** The failure of a reply that would take this request past its bytes. It names the limit that set the ceiling. */
    public Failure tooManyBytes(long bytes) {
        BigDecimal consumed = requireNonNull(byteLimit.consumed()).add(BigDecimal.valueOf(bytes));
        return Meter.refusal(ask.role(), new Stop(byteLimit.layer(), byteLimit.id(), byteLimit.max(), consumed));
    }

    /** Whether the caller is the one who gets to settle it. */
    boolean claim() {
        return settled.compareAndSet(false, true);
    }

    /** Settles at the ceiling, unless it has settled. Returns whether it was open. */
    boolean abandon(Failure failure) {
        if (!claim()) {
            return false;
        }
        trial.settle(this, Usage.UNKNOWN, failure);
        return true;
    }

    private @Nullable Failure end(Usage usage, @Nullable Failure failure) {
        if (!claim()) {
            throw new IllegalStateException("ticket " + admission.ticket() + " has already settled");
        }
        return trial.settle(this, usage, failure);
    }
}
