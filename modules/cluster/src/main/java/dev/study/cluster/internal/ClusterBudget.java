package dev.study.cluster.internal;

import static java.util.Objects.requireNonNullElseGet;

import dev.study.core.internal.series.SeriesTotals;
import dev.study.core.meter.Amount;
import dev.study.core.meter.Bounds;
import dev.study.core.meter.LeasedMeter.Grant;
import dev.study.core.meter.LeasedMeter.LeaseUsage;
import dev.study.core.meter.Limits;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Leases a series' three budgets to its running batches: those for requests, product bytes and evidence bytes. */
final class ClusterBudget {
    private final List<LeasePool<DispatchedBatch>> pools;

    ClusterBudget(Bounds bounds) {
        pools = of(bounds).stream()
                .map(each -> new LeasePool<DispatchedBatch>(each.series()))
                .toList();
    }

    /** The bounds of each budget, in the order in which leases and statuses list them. */
    static List<Bounds> of(Bounds bounds) {
        var any = new Limits(Long.MAX_VALUE, Long.MAX_VALUE, Long.MAX_VALUE, Long.MAX_VALUE, null);
        var bytes = new Bounds(
                any,
                any,
                any,
                new Limits(
                        any.duration(),
                        any.calls(),
                        any.tokens(),
                        bounds.series().bytes(),
                        null));
        return List.of(bounds, bytes, bytes);
    }

    /** Gives new grants to each batch whose leases change. */
    void lend(List<DispatchedBatch> running, SeriesTotals totals) {
        List<Amount> spent = List.of(totals.spent(), bytes(totals.productBytes()), bytes(totals.evidenceBytes()));
        List<Map<DispatchedBatch, Grant>> grants = new ArrayList<>();
        for (int kind = 0; kind < pools.size(); kind++) {
            for (DispatchedBatch batch : running) {
                LeaseUsage standing = batch.status().standings().get(kind);
                pools.get(kind).update(batch, standing, batch.acknowledged());
            }
            grants.add(pools.get(kind).lend(spent.get(kind)));
        }
        for (DispatchedBatch batch : running) {
            if (batch.needsNewLease() || grants.stream().anyMatch(some -> some.containsKey(batch))) {
                batch.grant(IntStream.range(0, pools.size())
                        .mapToObj(kind -> requireNonNullElseGet(
                                grants.get(kind).get(batch),
                                () -> pools.get(kind).repeatGrant(batch)))
                        .toList());
            }
        }
    }

    void leave(DispatchedBatch batch) {
        pools.forEach(pool -> pool.leave(batch));
    }

    /** What the running batches have spent on requests. */
    Amount settled() {
        return pools.get(0).settled();
    }

    private static Amount bytes(long count) {
        return new Amount(0, 0, count, BigDecimal.ZERO);
    }
}
