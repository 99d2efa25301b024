package dev.study.core.internal.cluster;

import static java.util.Objects.requireNonNullElseGet;

import dev.study.core.internal.series.Ledger;
import dev.study.core.meter.Amount;
import dev.study.core.meter.Bounds;
import dev.study.core.meter.LeasedMeter.Grant;
import dev.study.core.meter.LeasedMeter.Standing;
import dev.study.core.meter.Limits;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** A series' three budgets, lent to its running batches: that of requests, of product bytes and of evidence bytes. */
final class Budget {
    private final List<Pool<Batch>> pools;

    Budget(Bounds bounds) {
        pools = of(bounds).stream().map(each -> new Pool<Batch>(each.series())).toList();
    }

    /** The bounds of each, in the order in which terms and statuses list them. */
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

    /** Gives new terms to each batch whose leases change. */
    void lend(List<Batch> running, Ledger ledger) {
        List<Amount> spent = List.of(ledger.spent(), bytes(ledger.productBytes()), bytes(ledger.evidenceBytes()));
        List<Map<Batch, Grant>> grants = new ArrayList<>();
        for (int kind = 0; kind < pools.size(); kind++) {
            for (Batch batch : running) {
                Standing standing = batch.status().standings().get(kind);
                pools.get(kind).hear(batch, standing, batch.answered());
            }
            grants.add(pools.get(kind).lend(spent.get(kind)));
        }
        for (Batch batch : running) {
            if (batch.due() || grants.stream().anyMatch(some -> some.containsKey(batch))) {
                batch.grant(IntStream.range(0, pools.size())
                        .mapToObj(kind -> requireNonNullElseGet(
                                grants.get(kind).get(batch),
                                () -> pools.get(kind).again(batch)))
                        .toList());
            }
        }
    }

    void leave(Batch batch) {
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
