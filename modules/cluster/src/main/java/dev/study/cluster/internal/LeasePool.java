package dev.study.cluster.internal;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.study.core.meter.Amount;
import dev.study.core.meter.LeasedMeter.Grant;
import dev.study.core.meter.LeasedMeter.LeaseUsage;
import dev.study.core.meter.Limits;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Lends one series' limits to its holders, so that what is spent and what is lent never pass them together. It does no
 * I/O, and it may hear of a holder late.
 *
 * <p>A lease counts in full until its holder has answered the latest grant and said that it keeps less. When a want does
 * not fit, every idle lease is recalled and the wants wait in order. The pool refuses nothing: it tells each holder what
 * the others have settled, and the holder's own meter refuses.
 */
final class LeasePool<K> {
    /** The first holders must not take so much that the later ones need a recall. */
    private static final int FEWEST_SHARES = 8;

    private static final class Holder {
        Amount lease = Amount.ZERO;
        LeaseUsage standing = LeaseUsage.NEW;

        @Nullable
        Grant last;

        boolean answered = true;
        /** Its place in the queue of holders that want a larger lease, or 0. */
        long turn;
    }

    private final Amount limit;
    private final boolean limitsMoney;
    private final Map<K, Holder> holders = new LinkedHashMap<>();
    private long turns;

    LeasePool(Limits limits) {
        limitsMoney = limits.usd() != null;
        limit = new Amount(
                limits.calls(), limits.tokens(), limits.bytes(), requireNonNullElse(limits.usd(), BigDecimal.ZERO));
    }

    /** {@code current} says that the holder has taken in the last grant that it was sent. A new one joins by this. */
    void update(K key, LeaseUsage standing, boolean current) {
        Holder holder = holders.computeIfAbsent(key, unused -> new Holder());
        holder.standing = standing;
        holder.answered = current;
        if (current) {
            holder.lease = standing.lease();
            holder.turn = standing.wanted() == null ? 0 : holder.turn > 0 ? holder.turn : ++turns;
        }
    }

    /** Its spending is from now on part of what {@link #lend} is told. */
    void leave(K key) {
        holders.remove(key);
    }

    /** What the holders have settled so far. */
    Amount settled() {
        return sum(holder -> holder.standing.settled());
    }

    /** The grants that are to be sent, given what those who have left have spent. */
    Map<K, Grant> lend(Amount spent) {
        Amount free = limit.above(spent.plus(sum(this::claim)));
        Set<Holder> raised = new HashSet<>();
        boolean unmet = false;
        for (Holder holder : wanting()) {
            Amount more = requireNonNull(holder.standing.wanted()).above(claim(holder));
            // A request that others are waiting on cannot queue behind them.
            if (more.within(free) && (!unmet || holder.standing.nested())) {
                holder.lease = claim(holder).plus(more);
                free = free.above(more);
                raised.add(holder);
            } else {
                unmet = true;
            }
        }
        Amount share = unmet ? Amount.ZERO : part(free, 2 * Math.max(FEWEST_SHARES, holders.size()));
        Amount settled = spent.plus(settled());
        Holder yielding = raised.isEmpty() && unmet ? deadlocked(settled) : null;
        Map<K, Grant> grants = new LinkedHashMap<>();
        for (Map.Entry<K, Holder> entry : holders.entrySet()) {
            Holder holder = entry.getValue();
            boolean given = raised.contains(holder) || holder.last == null;
            Amount elsewhere = settled.above(holder.standing.settled());
            if (given || holder.equals(yielding) || (holder.answered && outdated(holder, elsewhere, unmet))) {
                holder.lease = given ? holder.lease.plus(share) : holder.lease;
                Amount held = holder.equals(yielding)
                        ? sum(each -> each.standing.reserved()).above(holder.standing.reserved())
                        : null;
                holder.last = new Grant(holder.lease, elsewhere, unmet, held);
                holder.answered = false;
                holder.turn = given ? 0 : holder.turn;
                grants.put(entry.getKey(), holder.last);
            }
        }
        return grants;
    }

    /** The grant that changes nothing, for a holder that must be written to for another reason. */
    Grant repeatGrant(K key) {
        Holder holder = requireNonNull(holders.get(key));
        Grant last = requireNonNull(holder.last);
        // A grant that it has not acknowledged may never be read, so the order to break a deadlock is repeated.
        holder.last =
                new Grant(holder.lease, last.elsewhere(), last.recalled(), holder.answered ? null : last.deadlocked());
        holder.answered = false;
        return holder.last;
    }

    /** One that has not answered yet keeps its turn, but what it wants is not known. */
    private List<Holder> wanting() {
        return holders.values().stream()
                .filter(holder -> holder.turn > 0 && holder.standing.wanted() != null)
                .sorted(Comparator.comparingLong(holder -> holder.turn))
                .toList();
    }

    private static boolean outdated(Holder holder, Amount elsewhere, boolean recalled) {
        Grant last = requireNonNull(holder.last);
        return last.recalled() != recalled || (holder.turn > 0 && !same(last.elsewhere(), elsewhere));
    }

    /** The last to ask, when all that is not settled is held by tickets that wait on requests which do not fit. */
    private @Nullable Holder deadlocked(Amount settled) {
        for (Holder holder : holders.values()) {
            LeaseUsage standing = holder.standing;
            if (!holder.answered
                    || holder.last == null
                    || !standing.stuck()
                    || outdated(holder, settled.above(standing.settled()), true)) {
                return null;
            }
        }
        return wanting().stream()
                .filter(holder -> holder.standing.nested())
                .reduce((earlier, later) -> later)
                .orElse(null);
    }

    /** A provider may count more than was reserved, and so take a holder past its lease. */
    private Amount claim(Holder holder) {
        Amount used = holder.standing.settled().plus(holder.standing.reserved());
        Amount claim = holder.lease.max(used);
        return limitsMoney ? claim : new Amount(claim.calls(), claim.tokens(), claim.bytes(), BigDecimal.ZERO);
    }

    private Amount sum(Function<Holder, Amount> each) {
        return holders.values().stream().map(each).reduce(Amount.ZERO, Amount::plus);
    }

    private static boolean same(Amount one, Amount other) {
        return one.within(other) && other.within(one);
    }

    private static Amount part(Amount whole, int parts) {
        return new Amount(
                whole.calls() / parts,
                whole.tokens() / parts,
                whole.bytes() / parts,
                whole.usd().divide(BigDecimal.valueOf(parts), 12, RoundingMode.DOWN));
    }
}
