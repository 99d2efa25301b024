package dev.study.core.meter;

import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * A meter for one of several processes that spend on the same series. It admits only what its lease covers, and says
 * what more it wants. As in one process, a request is refused only when settled spending leaves no room.
 */
public final class LeasedMeter {
    /**
     * What the coordinator grants to one lease holder.
     *
     * @param lease the most that this holder may have settled and reserved, together
     * @param elsewhere what all others have settled, or less
     * @param recalled whatever part of the lease is or becomes idle is given back
     * @param deadlocked when every holder waits on another: what the others' tickets hold. This one gives way
     */
    public record Grant(
            Amount lease,
            Amount elsewhere,
            boolean recalled,
            @Nullable Amount deadlocked) {}

    /**
     * What a lease holder reports to the coordinator.
     *
     * @param lease what it has kept of its last grant
     * @param wanted the lease that a waiting request needs
     * @param nested an open ticket waits on that request
     * @param stuck nothing here will settle before that request is answered
     */
    public record LeaseUsage(
            Amount lease,
            Amount settled,
            Amount reserved,
            @Nullable Amount wanted,
            boolean nested,
            boolean stuck) {
        public static final LeaseUsage NEW = new LeaseUsage(Amount.ZERO, Amount.ZERO, Amount.ZERO, null, false, false);
    }

    private final Meter meter;
    private Amount lease = Amount.ZERO;
    private Amount elsewhere = Amount.ZERO;
    private boolean recalled;
    private @Nullable Amount wanted;
    private boolean nested;

    /** It starts with no lease. */
    public LeasedMeter(Bounds bounds) {
        meter = new Meter(bounds);
        meter.lease = this;
    }

    public Meter meter() {
        return meter;
    }

    public void accept(Grant grant) {
        synchronized (meter.lock) {
            meter.series.settled = settled().plus(grant.elsewhere());
            elsewhere = grant.elsewhere();
            lease = grant.lease();
            recalled = grant.recalled();
            meter.dispatch();
            if (grant.deadlocked() != null && meter.stuck()) {
                meter.breakDeadlock(grant.deadlocked());
                meter.dispatch();
            }
        }
    }

    public LeaseUsage standing() {
        synchronized (meter.lock) {
            return new LeaseUsage(lease, settled(), meter.series.reserved, wanted, nested, wanting() && meter.stuck());
        }
    }

    private Amount settled() {
        return meter.series.settled.minus(elsewhere);
    }

    /** What counts against the lease. Money does only where it is limited. */
    private Amount claim(Amount more) {
        Amount all = settled().plus(meter.series.reserved).plus(more);
        return meter.series.limits.usd() == null
                ? new Amount(all.calls(), all.tokens(), all.bytes(), BigDecimal.ZERO)
                : all;
    }

    /**
     * Whether the lease covers a ceiling. If not, it notes the larger lease to ask for: that of the first waiting
     * request, unless that one may be waiting on a later one.
     */
    boolean coversElseWants(Amount ceiling, boolean enclosed) {
        Amount needed = claim(ceiling);
        if (needed.within(lease)) {
            return true;
        }
        if (wanted == null || (enclosed && !nested)) {
            wanted = needed;
            nested = enclosed;
        }
        return false;
    }

    boolean wanting() {
        return wanted != null;
    }

    void forgetWant() {
        wanted = null;
        nested = false;
    }

    void giveBackIfRecalled() {
        if (recalled) {
            lease = claim(Amount.ZERO);
        }
    }
}
