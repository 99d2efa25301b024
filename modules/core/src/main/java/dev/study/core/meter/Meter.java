package dev.study.core.meter;

import static java.util.Objects.requireNonNull;

import dev.study.core.Cause;
import dev.study.core.Failure;
import dev.study.core.Role;
import dev.study.core.Stop;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The budget of one series. A request is admitted only when its ceilings fit its goal, its trial and the series at
 * once, so a limit holds at any concurrency.
 *
 * <p>A request that does not fit only because of others in flight waits for them, in order of arrival, but a trial
 * that has begun goes before one that has not. It is refused
 * when settled spending leaves no room, or when its wait could never end. The meter does no I/O.
 */
public final class Meter {
    final Object lock = new Object();
    final ScopeAccount series;
    /** Present when other processes spend on the same series. */
    @Nullable
    LeasedMeter lease;

    private final Bounds bounds;
    private final LongSupplier nanos;
    private final List<WaitingRequest> waiters = new ArrayList<>();
    private final Set<Ticket> open = new HashSet<>();
    private Amount dearestTrial = Amount.ZERO;
    private Amount largestCeiling = Amount.ZERO;

    // The series' clock stands still while a trial is off the clock and no request is in flight.
    private long elapsed;
    private long readAt;
    private int pauses;

    public Meter(Bounds bounds) {
        this(bounds, Amount.ZERO, 0, System::nanoTime);
    }

    /** A meter that carries on after {@code spent} and {@code elapsedMillis}, on a clock that counts nanoseconds. */
    public Meter(Bounds bounds, Amount spent, long elapsedMillis, LongSupplier nanos) {
        this.bounds = bounds;
        this.series = new ScopeAccount("Series", bounds.series(), spent);
        this.nanos = nanos;
        this.elapsed = TimeUnit.MILLISECONDS.toNanos(elapsedMillis);
        this.readAt = nanos.getAsLong();
    }

    public Bounds bounds() {
        return bounds;
    }

    public TrialMeter openTrial() {
        return openTrial(new TrialMeter.Listener() {});
    }

    public TrialMeter openTrial(TrialMeter.Listener listener) {
        return new TrialMeter(this, listener);
    }

    /** What has settled so far. */
    public Amount spent() {
        synchronized (lock) {
            return series.settled;
        }
    }

    /** How many requests are admitted and not settled. */
    public int inFlight() {
        synchronized (lock) {
            return open.size();
        }
    }

    /**
     * Whether the budget that is left would see so many trials to their end, if each cost as much as the dearest so
     * far. Trials of one request cannot be cut short, so they always pass.
     */
    public boolean affordsTrials(int trials) {
        synchronized (lock) {
            var each = new Limits(0, dearestTrial.calls(), dearestTrial.tokens(), 0, dearestTrial.usd());
            Limits all = each.times(trials);
            var need = new Amount(
                    all.calls(),
                    Amount.sum(all.tokens(), largestCeiling.tokens()),
                    0,
                    requireNonNull(all.usd()).add(largestCeiling.usd()));
            return dearestTrial.calls() <= 1 || series.passedBy(need) == null;
        }
    }

    void noteCost(Amount trialSoFar, Amount ceiling) {
        dearestTrial = dearestTrial.max(trialSoFar);
        largestCeiling = largestCeiling.max(ceiling);
    }

    /** The series' failure, once its time is up. */
    public Optional<Failure> overdue() {
        synchronized (lock) {
            return overdue("Series", bounds.series(), tick(), Role.AGENT);
        }
    }

    void pause(int change) {
        tick();
        pauses += change;
    }

    private long tick() {
        long now = now();
        if (pauses == 0 || !open.isEmpty()) {
            elapsed += now - readAt;
        }
        readAt = now;
        return elapsed;
    }

    static Optional<Failure> overdue(String scope, Limits limits, long elapsedNanos, Role role) {
        long elapsed = TimeUnit.NANOSECONDS.toMillis(elapsedNanos);
        return elapsed < limits.duration() ? Optional.empty() : Optional.of(deadline(scope, limits, elapsed, role));
    }

    /** The failure of a scope, such as {@code Request}, whose time ran out. */
    public static Failure deadline(String scope, Limits limits, long elapsedMillis, Role role) {
        String name = scope.toLowerCase(Locale.ROOT);
        String message = String.format(
                Locale.ROOT, "the %s ran past its %,d ms (bounds.%s.duration)", name, limits.duration(), name);
        return new Failure(
                Cause.DEADLINE, role, message, Stop.of("scope", scope + " duration", limits.duration(), elapsedMillis));
    }

    /** A model call that would use few tokens is still refused for its cap, which the bare figures do not show. */
    static Failure refusal(Ask ask, Stop stop) {
        Failure bare = refusal(ask.role(), stop);
        boolean byCeiling =
                ask.estimated() && (stop.id().endsWith(" tokens") || stop.id().endsWith(" usd"));
        String why = "; a request reserves its prompt and its whole output cap (room.output)";
        return byCeiling ? new Failure(bare.cause(), bare.role(), bare.message() + why, stop) : bare;
    }

    static Failure refusal(Role role, Stop stop) {
        String message = "%s: %s would pass the limit of %s (bounds.%s)"
                .formatted(
                        stop.id(),
                        requireNonNull(stop.consumed()).stripTrailingZeros().toPlainString(),
                        requireNonNull(stop.max()).toPlainString(),
                        stop.id().toLowerCase(Locale.ROOT).replace(' ', '.'));
        return new Failure(Cause.CAPACITY, role, message, stop);
    }

    long now() {
        return nanos.getAsLong();
    }

    void enqueue(WaitingRequest waiter) {
        int place = waiters.size();
        while (place > 0
                && waiter.trial.tickets() > 0
                && waiters.get(place - 1).trial.tickets() == 0) {
            place--;
        }
        waiters.add(place, waiter);
        dispatch();
    }

    void release(Ticket ticket, Amount charged) {
        tick();
        open.remove(ticket);
        for (ScopeAccount account : ticket.accounts) {
            account.reserved = account.reserved.minus(ticket.admission().ceiling());
            account.settled = account.settled.plus(charged);
        }
    }

    /** Answers every waiter that can be answered now. */
    void dispatch() {
        Set<ScopeAccount> contended = new HashSet<>();
        if (lease != null) {
            lease.forgetWant();
        }
        for (WaitingRequest waiter : waiters) {
            if (!waiter.answer.isDone()) {
                consider(waiter, contended);
            }
        }
        waiters.removeIf(waiter -> waiter.answer.isDone());
        if (stuck() && (lease == null || !lease.wanting())) {
            breakDeadlock(Amount.ZERO);
        }
        if (lease != null) {
            lease.giveBackIfRecalled();
        }
    }

    /** Whether some request waits, and no ticket here can settle before it is answered. */
    boolean stuck() {
        return !waiters.isEmpty() && open.stream().allMatch(this::heldByWaiter);
    }

    private void consider(WaitingRequest waiter, Set<ScopeAccount> contended) {
        Amount held = waiter.trial.heldAround(waiter);
        Amount need = waiter.need();
        ScopeAccount tightest = waiter.accounts.get(0);
        for (ScopeAccount account : waiter.accounts) {
            Stop stop = account.passedBy(need.plus(heldIn(account, waiter, held)));
            if (stop != null) {
                waiter.refuse(refusal(waiter.ask, stop));
                return;
            }
            if (bytesLeft(account, waiter, held) < bytesLeft(tightest, waiter, held)) {
                tightest = account;
            }
        }
        long bytes = Math.min(Amount.sum(need.bytes(), waiter.ask.spareBytes()), bytesLeft(tightest, waiter, held));
        var ceiling = new Amount(1, need.tokens(), bytes, need.usd());
        // A request that others are waiting on cannot queue behind them.
        boolean queues = held.calls() == 0;
        List<ScopeAccount> inTheWay = waiter.accounts.stream()
                .filter(account -> !account.fits(ceiling) || (queues && contended.contains(account)))
                .toList();
        if (!inTheWay.isEmpty()) {
            contended.addAll(inTheWay);
            return;
        }
        if (lease != null && waiter.accounts.contains(series) && !lease.coversElseWants(ceiling, !queues)) {
            contended.add(series);
            return;
        }
        waiter.accounts.forEach(account -> account.reserved = account.reserved.plus(ceiling));
        long limit = tightest.limits.bytes();
        Ticket ticket = waiter.trial.grant(
                waiter, ceiling, tightest.stop("bytes", limit, limit - bytesLeft(tightest, waiter, held)));
        tick();
        open.add(ticket);
        waiter.answer.complete(ticket);
    }

    /** The first account is the request's own, which no other ticket shares. */
    private static Amount heldIn(ScopeAccount account, WaitingRequest waiter, Amount held) {
        return account == waiter.accounts.get(0) ? Amount.ZERO : held;
    }

    private static long bytesLeft(ScopeAccount account, WaitingRequest waiter, Amount held) {
        return account.limits.bytes()
                - account.settled.bytes()
                - heldIn(account, waiter, held).bytes();
    }

    private boolean heldByWaiter(Ticket ticket) {
        return waiters.stream().anyMatch(waiter -> waiter.enclosedBy(ticket));
    }

    /** Every open ticket waits on a request that waits on another trial's ticket. The last to ask gives way. */
    void breakDeadlock(Amount heldElsewhere) {
        for (int i = waiters.size() - 1; i >= 0; i--) {
            WaitingRequest waiter = waiters.get(i);
            if (waiter.trial.heldAround(waiter).calls() > 0) {
                Stop stop = series.passedBy(series.reserved.plus(heldElsewhere).plus(waiter.need()));
                waiter.refuse(refusal(
                        waiter.ask.role(),
                        stop != null
                                ? stop
                                : series.stop("bytes", series.limits.bytes(), Amount.sum(series.limits.bytes(), 1))));
                waiters.remove(i);
                return;
            }
        }
    }
}
