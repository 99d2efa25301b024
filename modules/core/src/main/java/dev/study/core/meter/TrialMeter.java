package dev.study.core.meter;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.study.core.Cause;
import dev.study.core.Failure;
import dev.study.core.FailureException;
import dev.study.core.Role;
import dev.study.core.Spend;
import dev.study.core.Stop;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One trial's share of a {@link Meter}: its goals, its open tickets and its clocks. Any thread may call it. */
public final class TrialMeter {
    /** Hears of each request, outside the meter's lock. */
    public interface Listener {
        /** Called before the request's caller gets its ticket. */
        default void admitted(Admission admission) {}

        /** Called before the room is given to anyone else. */
        default void settled(Settlement settlement) {}
    }

    private final Meter meter;
    private final Listener listener;
    private final ScopeAccount trial;
    private final Set<Ticket> open = new LinkedHashSet<>();
    private final Set<WaitingRequest> waiting = new HashSet<>();
    private @Nullable ScopeAccount goal;
    private @Nullable String goalId;
    private Spend goalSpend = Spend.NOTHING;
    private @Nullable Failure stopped;
    private int tickets;
    private int othersTickets;
    private Amount settled = Amount.ZERO;

    // The trial's clock stands still while all that it does is wait for room.
    private long worked;
    private long readAt;
    private long goalStartedAt;
    private long workedAtLastGrant;
    private int pauses;
    private int holds;

    TrialMeter(Meter meter, Listener listener) {
        this.meter = meter;
        this.listener = listener;
        this.trial = new ScopeAccount("Trial", meter.bounds().trial(), Amount.ZERO);
        this.readAt = meter.now();
    }

    public void openGoal(String id) {
        synchronized (meter.lock) {
            goal = new ScopeAccount("Goal", meter.bounds().goal(), Amount.ZERO);
            goalId = id;
            goalSpend = Spend.NOTHING;
            goalStartedAt = tick();
        }
    }

    /**
     * How a goal ended.
     *
     * @param duration milliseconds
     * @param failure present when a ticket was still open; it has been charged at its ceiling
     */
    public record Closed(Spend spend, long duration, Optional<Failure> failure) {}

    public Closed closeGoal() {
        Optional<Failure> failure = abandonOpenTickets();
        synchronized (meter.lock) {
            goal = null;
            goalId = null;
            return new Closed(goalSpend, TimeUnit.NANOSECONDS.toMillis(tick() - goalStartedAt), failure);
        }
    }

    /** Charges every open ticket at its ceiling. Returns the failure that this is, if there was one. */
    public Optional<Failure> abandonOpenTickets() {
        List<Ticket> left;
        synchronized (meter.lock) {
            left = List.copyOf(open);
        }
        Failure first = null;
        for (Ticket ticket : left) {
            var failure =
                    new Failure(Cause.CRASH, ticket.ask.role(), "a ticket was still open when its goal ended", null);
            if (ticket.abandon(failure) && first == null) {
                first = failure;
            }
        }
        return Optional.ofNullable(first);
    }

    /**
     * Reserves the ceilings in the goal, the trial and the series, or in none of them.
     *
     * @throws FailureException when there is no room, or the trial has stopped
     */
    public Ticket admit(Ask ask) {
        WaitingRequest waiter;
        synchronized (meter.lock) {
            if (stopped != null) {
                throw new FailureException(stopped);
            }
            tick();
            waiter = new WaitingRequest(this, ask, accounts(ask));
            waiting.add(waiter);
            meter.enqueue(waiter);
        }
        Ticket ticket = await(waiter);
        try {
            listener.admitted(ticket.admission());
        } catch (RuntimeException notStored) {
            if (ticket.claim()) {
                release(ticket, Amount.ZERO);
            }
            throw notStored;
        }
        return ticket;
    }

    /** The failure that {@link #admit} would meet because of what has settled, if any. Nothing is reserved. */
    public Optional<Failure> refusal(Ask ask) {
        synchronized (meter.lock) {
            List<ScopeAccount> accounts = accounts(ask);
            Amount need = new WaitingRequest(this, ask, accounts).need();
            return accounts.stream()
                    .flatMap(account -> Stream.ofNullable(account.passedBy(need)))
                    .findFirst()
                    .map(stop -> Meter.refusal(ask, stop));
        }
    }

    private List<ScopeAccount> accounts(Ask ask) {
        List<ScopeAccount> accounts = new ArrayList<>();
        accounts.add(new ScopeAccount("Request", meter.bounds().of(ask.role()).request(), Amount.ZERO));
        if (armsOwn(ask)) {
            if (goal != null) {
                accounts.add(goal);
            }
            accounts.add(trial);
        }
        if (ask.source().chargesSeries()) {
            accounts.add(meter.series);
        }
        return accounts;
    }

    /** Neither a simulated user's request nor Study's check of a provider counts for the goal or the trial. */
    private static boolean armsOwn(Ask ask) {
        return ask.role() != Role.USER && ask.source() != Source.CHECK;
    }

    private Ticket await(WaitingRequest waiter) {
        try {
            return waiter.answer.join();
        } catch (java.util.concurrent.CompletionException refused) {
            synchronized (meter.lock) {
                tick();
                waiting.remove(waiter);
            }
            throw (FailureException) requireNonNull(refused.getCause());
        }
    }

    /** Refuses this trial's waiting and future requests with {@code failure}. Open tickets may still settle. */
    public void stop(Failure failure) {
        synchronized (meter.lock) {
            if (stopped == null) {
                stopped = failure;
                waiting.forEach(waiter -> waiter.refuse(failure));
                meter.dispatch();
            }
        }
    }

    /** The failure of the innermost scope whose time is up, if any. */
    public Optional<Failure> overdue() {
        Bounds bounds = meter.bounds();
        synchronized (meter.lock) {
            tick();
            for (Ticket ticket : open) {
                if (ticket.queued.getAsBoolean()) {
                    ticket.timedFrom = meter.now();
                    worked = Math.max(goalStartedAt, workedWithout(ticket));
                }
            }
            long now = worked;
            return open.stream()
                    .findFirst()
                    .flatMap(oldest -> Meter.overdue(
                            "Request",
                            bounds.of(oldest.ask.role()).request(),
                            meter.now() - oldest.timedFrom,
                            oldest.ask.role()))
                    .or(() -> goal == null
                            ? Optional.empty()
                            : Meter.overdue("Goal", bounds.goal(), now - goalStartedAt, Role.AGENT))
                    .or(() -> Meter.overdue("Trial", bounds.trial(), now, Role.AGENT));
        }
    }

    /** Milliseconds so far, without the time spent only waiting for room. */
    public long duration() {
        synchronized (meter.lock) {
            return TimeUnit.NANOSECONDS.toMillis(tick());
        }
    }

    /** Milliseconds until the goal's or the trial's deadline, whichever is first. */
    public long timeLeft() {
        synchronized (meter.lock) {
            long now = tick();
            long left = trial.limits.duration() - TimeUnit.NANOSECONDS.toMillis(now);
            return goal == null
                    ? left
                    : Math.min(left, goal.limits.duration() - TimeUnit.NANOSECONDS.toMillis(now - goalStartedAt));
        }
    }

    /** Runs {@code work} while the trial's and the goal's clocks stand still, and the series' unless it is busy. */
    public void offTheClock(Runnable work) {
        pause(1);
        try {
            work.run();
        } finally {
            pause(-1);
        }
    }

    /** Runs a wait for a provider, during which the trial's and the goal's clocks stand still and the series' runs. */
    public void onHold(Runnable wait) {
        hold(1);
        try {
            wait.run();
        } finally {
            hold(-1);
        }
    }

    private void hold(int change) {
        synchronized (meter.lock) {
            tick();
            holds += change;
        }
    }

    private void pause(int change) {
        synchronized (meter.lock) {
            tick();
            pauses += change;
            meter.pause(change);
        }
    }

    /** How many requests were admitted. */
    public int tickets() {
        synchronized (meter.lock) {
            return tickets;
        }
    }

    /** How many of them were the arm's own. */
    public int armsTickets() {
        synchronized (meter.lock) {
            return tickets - othersTickets;
        }
    }

    Amount heldAround(WaitingRequest waiter) {
        Amount held = Amount.ZERO;
        for (Ticket ticket : open) {
            if (waiter.enclosedBy(ticket)) {
                held = held.plus(ticket.admission().ceiling());
            }
        }
        return held;
    }

    Ticket grant(WaitingRequest waiter, Amount ceiling, Stop byteLimit) {
        workedAtLastGrant = tick();
        Ask ask = waiter.ask;
        var admission =
                new Admission(++tickets, goalId, ask.role(), ask.source(), ceiling, ask.usd() != null, ask.reading());
        othersTickets += armsOwn(ask) ? 0 : 1;
        var ticket = new Ticket(waiter, admission, byteLimit, meter.now());
        waiting.remove(waiter);
        open.add(ticket);
        return ticket;
    }

    /** Returns the failure of usage above the ceiling, if that is one. */
    @Nullable
    Failure settle(Ticket ticket, Usage usage, @Nullable Failure failure) {
        Admission admission = ticket.admission();
        Amount charged = ticket.refused ? Amount.ZERO : admission.charge(usage);
        double millis = TimeUnit.NANOSECONDS.toMicros(meter.now() - ticket.admittedAt) / 1e3;
        boolean limitPassed;
        try {
            listener.settled(
                    new Settlement(admission.ticket(), usage, charged, failure, millis, ticket.resend ? true : null));
        } finally {
            synchronized (meter.lock) {
                if (ticket.refused) {
                    tick();
                    worked = Math.max(goalStartedAt, workedWithout(ticket));
                } else if (armsOwn(ticket.ask)) {
                    goalSpend = plus(goalSpend, admission, usage, charged);
                }
                limitPassed = ticket.accounts.stream().anyMatch(account -> account.passedBy(charged) != null);
                release(ticket, charged);
            }
        }
        return !ticket.ask.estimated() || limitPassed ? overrun(admission, charged) : null;
    }

    /** The trial's time without that of a send which only waited or was refused, unless other work went on beside it. */
    private long workedWithout(Ticket ticket) {
        return open.size() == 1 && ticket.admission().ticket() == tickets ? workedAtLastGrant : worked;
    }

    private void release(Ticket ticket, Amount charged) {
        synchronized (meter.lock) {
            tick();
            open.remove(ticket);
            meter.release(ticket, charged);
            settled = settled.plus(charged);
            meter.noteCost(settled, ticket.admission().ceiling());
            meter.dispatch();
        }
    }

    private static @Nullable Failure overrun(Admission admission, Amount charged) {
        Amount ceiling = admission.ceiling();
        Stop stop = charged.tokens() > ceiling.tokens()
                ? Stop.of("scope", "Admitted tokens", ceiling.tokens(), charged.tokens())
                : charged.bytes() > ceiling.bytes()
                        ? Stop.of("scope", "Admitted bytes", ceiling.bytes(), charged.bytes())
                        : null;
        return stop == null
                ? null
                : new Failure(
                        Cause.CAPACITY,
                        admission.role(),
                        "%s: the request used %s where %s were reserved"
                                .formatted(stop.id(), stop.consumed(), stop.max()),
                        stop);
    }

    private static Spend plus(Spend spend, Admission admission, Usage usage, Amount charged) {
        return new Spend(
                spend.calls() + 1,
                Amount.sum(spend.tokens(), requireNonNullElse(usage.tokens(), 0L)),
                spend.unknown() + (usage.tokens() == null ? 1 : 0),
                Amount.sum(spend.charged(), charged.tokens()),
                Amount.sum(spend.bytes(), charged.bytes()),
                spend.usd() == null || (!admission.priced() && usage.usd() == null)
                        ? null
                        : spend.usd().add(charged.usd()));
    }

    /** Brings the trial's clock up to now. Called before anything that could start or stop it. */
    private long tick() {
        long now = meter.now();
        if (pauses == 0 && holds == 0 && (waiting.isEmpty() || !open.isEmpty())) {
            worked += now - readAt;
        }
        readAt = now;
        return worked;
    }
}
