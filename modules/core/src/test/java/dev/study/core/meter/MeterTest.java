package dev.study.core.meter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.study.core.FailureException;
import dev.study.core.Role;
import dev.study.core.Spend;
import dev.study.core.Stop;
import dev.study.testkit.Slow;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class MeterTest {
    private static final long ANY = Long.MAX_VALUE;
    private static final Limits OPEN = new Limits(ANY, ANY, ANY, ANY, null);

    private final AtomicLong nanos = new AtomicLong();

    private static Limits tokens(long tokens) {
        return new Limits(ANY, ANY, tokens, ANY, null);
    }

    private Meter meter(Limits goal, Limits series) {
        return new Meter(new Bounds(OPEN, goal, OPEN, series), Amount.ZERO, 0, nanos::get);
    }

    private static TrialMeter trial(Meter meter) {
        TrialMeter trial = meter.openTrial();
        trial.openGoal("g");
        return trial;
    }

    private static Ask ask(long tokens) {
        return Ask.of(Role.AGENT, tokens, 0);
    }

    /** Asks on a thread of its own, and returns once that has its answer or is waiting for one. */
    private static CompletableFuture<Ticket> asking(TrialMeter trial, Ask ask) {
        var answer = new CompletableFuture<Ticket>();
        var thread = new Thread(() -> {
            try {
                answer.complete(trial.admit(ask));
            } catch (FailureException refused) {
                answer.completeExceptionally(refused);
            }
        });
        thread.setDaemon(true);
        thread.start();
        while (!answer.isDone() && thread.getState() != Thread.State.WAITING) {
            Thread.yield();
        }
        return answer;
    }

    private static Stop refusal(Runnable work) {
        return catchThrowableOfType(FailureException.class, work::run).failure().stop();
    }

    @Test
    void workOffTheClockCountsOnlyForASeriesThatHasARequestInFlight() {
        var second = new Limits(1_000, ANY, ANY, ANY, null);
        Meter meter = meter(second, second);
        TrialMeter trial = trial(meter);

        trial.offTheClock(() -> nanos.addAndGet(5_000_000_000L));
        assertThat(meter.overdue()).isEmpty();

        trial(meter).admit(ask(1));
        trial.offTheClock(() -> nanos.addAndGet(5_000_000_000L));
        assertThat(meter.overdue()).isPresent();
        assertThat(trial.closeGoal().duration()).isZero();
    }

    /** One trial of the property below, which keeps its own books to check the meter's against. */
    private static final class Books implements TrialMeter.Listener {
        final Map<Integer, Admission> open = new HashMap<>();
        final Books series;
        final Limits limits;
        final List<String> breaches;
        Amount committed = Amount.ZERO;

        Books(Books series, Limits limits, List<String> breaches) {
            this.series = series;
            this.limits = limits;
            this.breaches = breaches;
        }

        @Override
        public void admitted(Admission admission) {
            synchronized (breaches) {
                open.put(admission.ticket(), admission);
                commit(admission.ceiling(), Amount.ZERO);
            }
        }

        @Override
        public void settled(Settlement settlement) {
            synchronized (breaches) {
                commit(settlement.charged(), open.remove(settlement.ticket()).ceiling());
            }
        }

        void commit(Amount more, Amount less) {
            committed = committed.plus(more).minus(less);
            if (committed.calls() > limits.calls()
                    || committed.tokens() > limits.tokens()
                    || committed.bytes() > limits.bytes()
                    || committed.usd().compareTo(limits.usd()) > 0) {
                breaches.add(committed + " passes " + limits);
            }
            if (series != null) {
                series.commit(more, less);
            }
        }
    }

    private static Limits limits(Random random, int scale) {
        return new Limits(
                ANY,
                1 + random.nextInt(8 * scale),
                random.nextInt(400 * scale),
                random.nextInt(400 * scale),
                BigDecimal.valueOf(random.nextInt(400 * scale), 2));
    }

    @Slow
    @Property(tries = 300, seed = "20261")
    void noInterleavingPassesALimitOrWaitsForEver(@ForAll long seed) throws Exception {
        var random = new Random(seed);
        var bounds = new Bounds(limits(random, 2), limits(random, 2), limits(random, 2), limits(random, 4));
        var meter = new Meter(bounds);
        List<String> breaches = new ArrayList<>();
        var series = new Books(null, bounds.series(), breaches);
        List<TrialMeter> trials = new ArrayList<>();
        for (int i = 0; i < 4; i++) {
            trials.add(meter.openTrial(new Books(series, bounds.goal().within(bounds.trial()), breaches)));
            trials.get(i).openGoal("g");
        }

        List<CompletableFuture<Ticket>> asked = new ArrayList<>();
        for (int step = 0; step < 40 || !asked.isEmpty(); step++) {
            if (step < 40 && random.nextInt(3) > 0) {
                Role role = random.nextInt(4) == 0 ? Role.TOOL : Role.AGENT;
                var ask = new Ask(
                        role,
                        random.nextInt(100),
                        random.nextInt(100),
                        BigDecimal.valueOf(random.nextInt(100), 2),
                        random.nextInt(2) * 150L,
                        false,
                        Source.LIVE);
                asked.add(asking(trials.get(random.nextInt(trials.size())), ask));
            } else if (!asked.isEmpty()) {
                CompletableFuture<Ticket> chosen = asked.get(random.nextInt(asked.size()));
                if (step >= 40) {
                    // With nobody left to ask, somebody must hold an answer, or the rest would wait for ever.
                    CompletableFuture.anyOf(asked.toArray(CompletableFuture<?>[]::new))
                            .exceptionally(refused -> null)
                            .get(20, TimeUnit.SECONDS);
                }
                if (chosen.isDone() && asked.remove(chosen) && !chosen.isCompletedExceptionally()) {
                    Amount ceiling = chosen.join().admission().ceiling();
                    chosen.join()
                            .settle(
                                    random.nextInt(4) == 0
                                            ? Usage.UNKNOWN
                                            : new Usage(
                                                    random.nextLong(ceiling.tokens() + 1),
                                                    random.nextLong(ceiling.bytes() + 1),
                                                    ceiling.usd().movePointLeft(1),
                                                    null));
                }
            }
        }

        assertThat(breaches).isEmpty();
        assertThat(meter.spent())
                .usingRecursiveComparison()
                .withComparatorForType(BigDecimal::compareTo, BigDecimal.class)
                .isEqualTo(series.committed);
    }

    @Slow
    @Property(tries = 20, seed = "20262")
    void concurrencyCausesNoRefusalWhileSettledSpendingLeavesRoom(@ForAll long seed) throws Exception {
        long limit = 2_000 + new Random(seed).nextInt(4_000);
        var meter = new Meter(new Bounds(OPEN, OPEN, OPEN, tokens(limit)));
        ExecutorService threads = Executors.newFixedThreadPool(16);
        Callable<Stop> spendAll = () -> refusal(() -> {
            TrialMeter trial = trial(meter);
            while (true) {
                Ticket ticket = trial.admit(ask(500));
                Thread.yield();
                ticket.settle(Usage.of(7, 0));
            }
        });

        for (Future<Stop> stop : threads.invokeAll(Collections.nCopies(16, spendAll))) {
            assertThat(stop.get().id()).isEqualTo("Series tokens");
        }
        threads.shutdown();

        assertThat(meter.spent().tokens()).isBetween(limit - 499, limit);
    }

    @Test
    void aRefusalNamesItsScopeCountsTheRefusedChargeAndReservesNothing() {
        Meter meter = meter(tokens(100), tokens(150));
        TrialMeter trial = trial(meter);
        trial.admit(ask(80)).settle(Usage.of(70, 0));

        assertThat(refusal(() -> trial.admit(ask(50)))).isEqualTo(Stop.of("scope", "Goal tokens", 100L, 120L));

        trial(meter).admit(ask(80)).settle(Usage.of(80, 0));
        assertThat(meter.spent().tokens()).isEqualTo(150);
    }

    @Test
    void unknownUsageStaysUnknownAndIsChargedAtTheCeiling() {
        TrialMeter trial = trial(meter(OPEN, OPEN));
        trial.admit(Ask.of(Role.AGENT, 80, 9)).settle(Usage.UNKNOWN);

        assertThat(trial.closeGoal().spend()).isEqualTo(new Spend(1, 0, 1, 80, 9, BigDecimal.ZERO));
    }

    @Test
    void usageAboveADeclaredCeilingIsKeptAndFails() {
        Meter meter = meter(OPEN, OPEN);
        TrialMeter trial = trial(meter);

        assertThat(refusal(() -> trial.admit(ask(10)).settle(Usage.of(11, 0))))
                .isEqualTo(Stop.of("scope", "Admitted tokens", 10L, 11L));
        assertThat(refusal(() -> trial.admit(ask(10)).settle(Usage.of(1, 5))).id())
                .isEqualTo("Admitted bytes");
        assertThat(meter.spent().tokens()).isEqualTo(12);
    }

    @Test
    void aTicketSettlesOnce() {
        Ticket ticket = trial(meter(OPEN, OPEN)).admit(ask(10));
        ticket.settle(Usage.of(1, 0));

        assertThatThrownBy(() -> ticket.settle(Usage.of(1, 0))).isInstanceOf(IllegalStateException.class);
    }

    @Test
    void closingAGoalWithAnOpenTicketFailsAndChargesItsCeiling() {
        Meter meter = meter(OPEN, OPEN);
        TrialMeter trial = trial(meter);
        trial.admit(ask(10));

        assertThat(trial.closeGoal().failure()).isPresent();
        assertThat(meter.spent().tokens()).isEqualTo(10);
    }

    @Test
    void waitersAreServedInOrderOfArrival() {
        Meter meter = meter(OPEN, tokens(100));
        Ticket first = trial(meter).admit(ask(60));
        var large = asking(trial(meter), ask(90));
        var small = asking(trial(meter), ask(20));
        assertThat(small).isNotDone();

        first.settle(Usage.of(0, 0));
        Ticket second = large.join();
        assertThat(small).isNotDone();

        second.settle(Usage.of(0, 0));
        assertThat(small.join().admission().ceiling().tokens()).isEqualTo(20);
    }

    @Test
    void aWaitCountsOnlyAgainstTheSeriesDeadline() {
        Meter meter = meter(new Limits(1_000, ANY, ANY, ANY, null), new Limits(4_000, ANY, 100, ANY, null));
        Ticket holder = trial(meter).admit(ask(100));
        TrialMeter waiting = trial(meter);
        var answer = asking(waiting, ask(50));

        nanos.set(TimeUnit.SECONDS.toNanos(5));
        holder.settle(Usage.of(0, 0));
        answer.join();

        assertThat(waiting.overdue()).isEmpty();
        assertThat(meter.overdue().orElseThrow().stop().id()).isEqualTo("Series duration");
        nanos.set(TimeUnit.SECONDS.toNanos(6));
        assertThat(waiting.overdue().orElseThrow().stop().id()).isEqualTo("Goal duration");
    }

    @Test
    void aModelCallThatItsOwnToolBlocksIsRefused() {
        TrialMeter trial = trial(meter(tokens(100), OPEN));
        asking(trial, Ask.of(Role.TOOL, 80, 0)).join();

        assertThat(refusal(() -> trial.admit(ask(30)))).isEqualTo(Stop.of("scope", "Goal tokens", 100L, 110L));
    }

    @Test
    void ofTwoToolsThatBlockEachOtherOneGivesWay() {
        Meter meter = meter(OPEN, tokens(100));
        TrialMeter one = trial(meter);
        TrialMeter other = trial(meter);
        asking(one, Ask.of(Role.TOOL, 40, 0)).join();
        Ticket othersTool = asking(other, Ask.of(Role.TOOL, 40, 0)).join();
        var first = asking(one, ask(30));

        assertThat(refusal(() -> other.admit(ask(30))).id()).isEqualTo("Series tokens");
        othersTool.settle(Usage.of(0, 0));
        assertThat(first.join().open()).isTrue();
    }

    @Test
    void aResumedReplyCountsForItsGoalAndNeverForTheSeries() {
        Meter meter = meter(tokens(100), tokens(10));
        TrialMeter trial = trial(meter);
        var fedAgain = new Ask(Role.AGENT, 60, 0, null, 0, true, Source.RESUME);
        trial.admit(fedAgain).settle(Usage.of(60, 0));

        assertThat(meter.spent()).isEqualTo(Amount.ZERO);
        assertThat(refusal(() -> trial.admit(fedAgain)).id()).isEqualTo("Goal tokens");
    }

    @Test
    void countsNearTheLargestNumberDoNotWrap() {
        Meter meter = meter(OPEN, OPEN);
        trial(meter).admit(ask(ANY)).settle(Usage.UNKNOWN);

        assertThat(refusal(() -> trial(meter).admit(ask(1))).id()).isEqualTo("Series tokens");
    }
}
