package dev.study.cluster.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.study.core.FailureException;
import dev.study.core.Role;
import dev.study.core.Stop;
import dev.study.core.meter.Amount;
import dev.study.core.meter.Ask;
import dev.study.core.meter.Bounds;
import dev.study.core.meter.LeasedMeter;
import dev.study.core.meter.LeasedMeter.Grant;
import dev.study.core.meter.LeasedMeter.LeaseUsage;
import dev.study.core.meter.Limits;
import dev.study.core.meter.Ticket;
import dev.study.core.meter.TrialMeter;
import dev.study.core.meter.Usage;
import java.math.BigDecimal;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class LeasePoolTest {
    private static final Limits ANY = new Limits(Long.MAX_VALUE, Long.MAX_VALUE, Long.MAX_VALUE, Long.MAX_VALUE, null);

    /** A real meter, with words in the post both ways. */
    private static final class Holder {
        final LeasedMeter meter;
        Grant unread;
        int sent;
        int read;
        LeaseUsage heard = LeaseUsage.NEW;
        int heardVersion;

        Holder(Bounds bounds) {
            meter = new LeasedMeter(bounds);
        }
    }

    private static Bounds tokens(long limit) {
        return new Bounds(ANY, ANY, ANY, new Limits(Long.MAX_VALUE, Long.MAX_VALUE, limit, Long.MAX_VALUE, null));
    }

    /** Runs each holder's work on a thread, and carries words late and out of step until all have ended. */
    private static <T> List<T> lend(long limit, int count, Random random, Function<TrialMeter, T> work) {
        var pool = new LeasePool<Holder>(tokens(limit).series());
        List<Holder> holders =
                Stream.generate(() -> new Holder(tokens(limit))).limit(count).toList();
        List<CompletableFuture<T>> outcomes = holders.stream()
                .map(holder -> CompletableFuture.supplyAsync(
                        () -> work.apply(holder.meter.meter().openTrial()), task -> new Thread(task).start()))
                .toList();
        while (!outcomes.stream().allMatch(CompletableFuture::isDone)) {
            for (Holder holder : holders) {
                if (holder.unread != null && random.nextBoolean()) {
                    holder.meter.accept(holder.unread);
                    holder.unread = null;
                    holder.read = holder.sent;
                }
                if (random.nextBoolean()) {
                    holder.heard = holder.meter.standing();
                    holder.heardVersion = holder.read;
                }
                pool.update(holder, holder.heard, holder.heardVersion == holder.sent);
            }
            pool.lend(Amount.ZERO).forEach((holder, grant) -> {
                holder.unread = grant;
                holder.sent++;
            });
            long lent = holders.stream()
                    .mapToLong(holder -> Math.max(
                            holder.meter.standing().lease().tokens(),
                            holder.unread == null ? 0 : holder.unread.lease().tokens()))
                    .sum();
            assertThat(lent).isLessThanOrEqualTo(limit);
            Thread.yield();
        }
        return outcomes.stream().map(CompletableFuture::join).toList();
    }

    @Property(tries = 60, seed = "1")
    void holdersSpendUpToTheLimitAndNeverPastIt(
            @ForAll @IntRange(min = 1, max = 6) int holders,
            @ForAll @IntRange(max = 2_000) int limit,
            @ForAll long seed) {
        var spent = new AtomicLong();
        List<Stop> refusals = lend(limit, holders, new Random(seed), trial -> {
            try {
                while (true) {
                    Ticket ticket = trial.admit(Ask.of(Role.AGENT, 50, 0));
                    spent.addAndGet(30);
                    ticket.settle(Usage.of(30, 0));
                }
            } catch (FailureException refused) {
                return refused.failure().stop();
            }
        });

        assertThat(spent.get()).isBetween(limit - 49L, (long) limit);
        assertThat(refusals).allSatisfy(stop -> {
            assertThat(stop.id()).isEqualTo("Series tokens");
            assertThat(stop.max()).isEqualByComparingTo(BigDecimal.valueOf(limit));
        });
    }

    @Test
    void anIdleLeaseIsRecalledForARequestThatNeedsTheWholeLimit() {
        var first = new AtomicBoolean(true);
        List<Long> granted = lend(
                1_000,
                5,
                new Random(1),
                trial -> first.getAndSet(false)
                        ? trial.admit(Ask.of(Role.AGENT, 1_000, 0))
                                .admission()
                                .ceiling()
                                .tokens()
                        : 0L);

        assertThat(granted).containsOnlyOnce(1_000L);
    }

    @Test
    void ofTwoHoldersThatWaitOnEachOthersTicketsOneGivesWay() {
        var bothHold = new CountDownLatch(2);
        List<String> outcomes = lend(100, 2, new Random(1), trial -> {
            Ticket tool = trial.admit(Ask.of(Role.TOOL, 40, 0));
            bothHold.countDown();
            while (bothHold.getCount() > 0) {
                Thread.yield();
            }
            try {
                trial.admit(Ask.of(Role.AGENT, 50, 0)).settle(Usage.of(1, 0));
                return "admitted";
            } catch (FailureException refused) {
                return refused.failure().stop().id();
            } finally {
                tool.settle(Usage.of(0, 0));
            }
        });

        assertThat(outcomes).containsExactlyInAnyOrder("admitted", "Series tokens");
    }
}
