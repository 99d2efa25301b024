package dev.study.models.internal.provider;

import static org.assertj.core.api.Assertions.assertThat;

import dev.study.core.Cause;
import dev.study.core.Failure;
import dev.study.core.Role;
import dev.study.core.internal.io.Json;
import dev.study.core.meter.Amount;
import dev.study.core.meter.Ask;
import dev.study.core.meter.Bounds;
import dev.study.core.meter.Limits;
import dev.study.core.meter.Meter;
import dev.study.core.meter.Source;
import dev.study.core.meter.Ticket;
import dev.study.core.meter.TrialMeter;
import dev.study.core.meter.Usage;
import dev.study.models.internal.provider.ModelTraffic.Step;
import dev.study.models.internal.wire.OpenAiWire;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** The real traffic rules and meter against a simulated provider, on one thread and a clock that is stepped by hand. */
class TrafficSimulationTest {
    private static final long TICK = 100;
    private static final long CEILING = 100;
    private static final long PATIENCE = 900_000;
    private static final Failure FAULT = Failure.of(Cause.INFRASTRUCTURE, "simulated");

    @Test
    void noLimitIsPassedUnderAnyMixOfFaults() {
        int exhausted = 0;
        for (int seed = 0; seed < 60; seed++) {
            var dice = new Random(seed);
            var run = new Simulation(seed, 20 + dice.nextInt(100), 1 + dice.nextInt(64));
            run.lost = dice.nextInt(3) * 0.1;
            run.overloaded = dice.nextInt(3) * 0.1;
            run.atOnce = dice.nextBoolean() ? 1 + dice.nextInt(60) : run.atOnce;
            run.perMinute = dice.nextBoolean() ? 20 + dice.nextInt(100) : run.perMinute;
            run.outage(dice.nextInt(4_000), dice.nextInt(60_000), PassingFault.values()[dice.nextInt(5)]);
            run.broken = dice.nextInt(5);
            long tokens = 500 + dice.nextInt(8_000);
            var series = new Limits(Long.MAX_VALUE, 10 + dice.nextInt(200), tokens, Long.MAX_VALUE, usd(tokens - 200));

            run.toItsEnd(series);

            assertThat(run.billedTokens).as("seed %d", seed).isLessThanOrEqualTo(tokens - 200);
            assertThat(run.billedCalls).as("seed %d", seed).isLessThanOrEqualTo(series.calls());
            assertThat(run.meter.spent().tokens()).as("seed %d", seed).isBetween(run.billedTokens, tokens - 200);
            assertThat(run.meter.spent().calls()).as("seed %d", seed).isEqualTo(run.billedCalls);
            assertThat(run.mostBilledForOne)
                    .as("the worst case of check, seed %d", seed)
                    .isLessThanOrEqualTo(5);
            assertThat(run.longestTrial).as("an arm's time, seed %d", seed).isLessThanOrEqualTo(1_000 * 5);
            exhausted += run.refusedByBudget > 0 ? 1 : 0;
        }
        assertThat(exhausted).as("runs that reached a limit").isBetween(10, 58);
    }

    @Test
    void aLimitOnRequestsAtOnceIsFilledAndNotHammered() {
        var run = new Simulation(1, 600, 64);
        run.atOnce = 60;

        run.toItsEnd(Limits.NONE);

        assertThat(run.finished).isEqualTo(600);
        assertThat(run.now).isLessThanOrEqualTo(11_000);
        assertThat(run.sends).isLessThan(630);
    }

    @Test
    void aLimitByTheMinuteCostsNoTrial() {
        var run = new Simulation(1, 200, 64);
        run.perMinute = 10;

        assertThat(run.toItsEnd(Limits.NONE).finished).isEqualTo(200);
    }

    @Test
    void aLongOutageIsProbedGentlyAndCostsNoTrial() {
        for (PassingFault fault : PassingFault.values()) {
            var run = new Simulation(1, 200, 64);
            run.outage(1_500, 200_000, fault);

            run.toItsEnd(Limits.NONE);

            assertThat(run.finished).as("%s", fault).isEqualTo(200);
            assertThat(run.now).as("%s", fault).isLessThan(201_500 + 20_000);
            assertThat(run.sends).as("%s", fault).isLessThan(200 + 64 + 110);
        }
    }

    @Test
    void aLongOutageCostsNoTrialEvenOneAtATime() {
        for (PassingFault fault : List.of(PassingFault.UNAVAILABLE, PassingFault.ERROR)) {
            for (long millis = 45_000; millis < 200_000; millis += 1_700) {
                var run = new Simulation(1, 5, 1);
                run.outage(1_500, millis, fault);

                assertThat(run.toItsEnd(Limits.NONE).finished)
                        .as("%s for %d ms", fault, millis)
                        .isEqualTo(5);
            }
        }
    }

    @Test
    void aLongOutageOfLostRepliesCostsNoTrialAndKeepsToTheWorstCase() {
        for (int width : new int[] {3, 8, 64}) {
            for (long millis = 30_000; millis < 850_000; millis += 117_000) {
                var run = new Simulation(1, 100, width);
                run.outage(1_500, millis, PassingFault.LOST);

                run.toItsEnd(Limits.NONE);

                assertThat(run.finished).as("%d at once, %d ms", width, millis).isEqualTo(100);
                assertThat(run.now).isLessThan(millis + 90_000);
                assertThat(run.mostBilledForOne).isLessThanOrEqualTo(5);
                assertThat(run.meter.spent().tokens()).isGreaterThan((run.sends - 102) * CEILING);
            }
        }
    }

    @Test
    void anOutageOfLostRepliesThatOutlastsThePatienceSuspendsTheRun() {
        var run = new Simulation(1, 200, 8);
        run.outage(1_500, 2 * PATIENCE, PassingFault.LOST);

        run.toItsEnd(Limits.NONE);

        assertThat(run.givenUp).isZero();
        assertThat(run.suspended).isTrue();
        assertThat(run.now).isBetween(PATIENCE, PATIENCE + 5_000);
    }

    @Test
    void aRequestDoesNotKeepItsLastSendForACheckThatALimitRefuses() {
        var traffic = new ModelTraffic(PATIENCE);
        traffic.hasAnswered();
        traffic.remember(new AnsweredRequest(OpenAiWire.RESPONSES, Json.object(), 2, Map.of(), ""));
        var request = new ModelTraffic.Request(1, true, true);
        for (int content = 0; content < 3; content++) {
            var each = content == 2 ? request : new ModelTraffic.Request(1, true, true);
            assertThat(traffic.next(each, 0)).isEqualTo(Step.SEND);
            traffic.failed(each, content, PassingFault.LOST, 0, false, 0);
        }
        assertThat(traffic.next(request, 40_000)).isEqualTo(Step.WAIT);
        assertThat(traffic.next(request, 50_000)).isEqualTo(Step.CHECK);

        traffic.checkRefused(request, 50_000);

        assertThat(traffic.next(request, 50_000)).isEqualTo(Step.SEND);
    }

    @Test
    void aFewLastRequestsWhoseRepliesAreAlwaysLostEndWithinTwoMinutes() {
        for (int broken = 1; broken <= 12; broken++) {
            for (int width : new int[] {3, 8, 64}) {
                var run = new Simulation(1, 20, width);
                run.broken = broken;
                run.brokenBy = PassingFault.LOST;

                run.toItsEnd(Limits.NONE);

                assertThat(run.givenUp).isEqualTo(broken);
                assertThat(run.now).as("%d, %d at once", broken, width).isLessThan(120_000);
            }
        }
    }

    @Test
    void anOutageThatOutlastsThePatienceSuspendsTheRun() {
        var run = new Simulation(1, 200, 8);
        run.outage(1_500, 2 * PATIENCE, PassingFault.UNAVAILABLE);

        run.toItsEnd(Limits.NONE);

        assertThat(run.suspended).isTrue();
        assertThat(run.givenUp).isZero();
        assertThat(run.now).isBetween(PATIENCE, PATIENCE + 5_000);
    }

    @Test
    void aProviderThatNeverAnsweredFailsFast() {
        var run = new Simulation(1, 400, 64);
        run.outage(0, PATIENCE, PassingFault.UNREACHABLE);

        assertThat(run.toItsEnd(Limits.NONE).givenUp).isEqualTo(400);
        assertThat(run.now).isLessThan(3_000);
    }

    @Test
    void requestsThatAlwaysFailCostOnlyTheirTrialsAlsoWhenTheyAreAllThatIsLeft() {
        for (int width : new int[] {8, 64}) {
            var run = new Simulation(1, 40, width);
            run.broken = 6;

            run.toItsEnd(Limits.NONE);

            assertThat(List.of(run.finished, run.givenUp)).containsExactly(34, 6);
            assertThat(run.now).isLessThan(120_000);
        }
    }

    @Test
    void manyLastRequestsThatAlwaysFailAreNotTakenForAnOutage() {
        for (PassingFault fault : List.of(PassingFault.UNAVAILABLE, PassingFault.ERROR, PassingFault.LOST)) {
            var run = new Simulation(1, 100, 64);
            run.broken = 50;
            run.brokenBy = fault;

            run.toItsEnd(Limits.NONE);

            assertThat(List.of(run.finished, run.givenUp)).as("%s", fault).containsExactly(50, 50);
            assertThat(run.now).as("%s", fault).isLessThan(120_000);
        }
    }

    @Test
    void aServerThatQueuesIsKeptBusyWithAShortQueue() {
        var run = new Simulation(1, 400, 64);
        run.slots = new long[4];

        run.toItsEnd(Limits.NONE);

        assertThat(run.now).isLessThan(101_000);
        assertThat(run.lastLatency).isLessThanOrEqualTo(2_000);
    }

    private static BigDecimal usd(long tokens) {
        return BigDecimal.valueOf(tokens, 6);
    }

    private static final class Trial {
        final ModelTraffic.Request request = new ModelTraffic.Request(4, true, true);
        int id;
        TrialMeter meter;
        Ticket ticket;
        PassingFault fault;
        long sentAt;
        long endsAt;
        int failures;
        int billed;
        Step granted;
        boolean checking;
    }

    /** Trials of one request each. A reply takes a second, and the last {@code broken} requests always fail. */
    private static final class Simulation {
        final ModelTraffic traffic = new ModelTraffic(PATIENCE);
        final List<Trial> running = new ArrayList<>();
        final Random dice;
        final int trials;
        final int width;
        double lost;
        double overloaded;
        int atOnce = Integer.MAX_VALUE;
        int perMinute = Integer.MAX_VALUE;
        int broken;
        PassingFault brokenBy = PassingFault.ERROR;
        long[] slots;
        long outageFrom;
        long outageTo;
        PassingFault outage;

        Meter meter;
        long now;
        int started;
        int served;
        int sends;
        int finished;
        int givenUp;
        int refusedByBudget;
        boolean suspended;
        long billedTokens;
        long billedCalls;
        int mostBilledForOne;
        long longestTrial;
        long lastLatency;

        Simulation(int seed, int trials, int width) {
            this.dice = new Random(seed);
            this.trials = trials;
            this.width = width;
        }

        void outage(long from, long millis, PassingFault fault) {
            outageFrom = from;
            outageTo = from + millis;
            outage = fault;
        }

        Simulation toItsEnd(Limits series) {
            meter = new Meter(
                    new Bounds(Limits.NONE, Limits.NONE, Limits.NONE, series), Amount.ZERO, 0, () -> now * 1_000_000);
            while (!suspended && (started < trials || !running.isEmpty())) {
                // Every trial is held between its sends, so the clock moves inside all those holds.
                tickHolding(running.stream()
                        .filter(trial -> trial.ticket == null || trial.checking)
                        .toList());
                served = now % 60_000 == 0 ? 0 : served;
                List.copyOf(running).stream()
                        .filter(trial -> trial.ticket != null && trial.endsAt <= now)
                        .forEach(this::receive);
                while (started < trials && running.size() < width) {
                    var trial = new Trial();
                    trial.id = started++;
                    trial.meter = meter.openTrial();
                    running.add(trial);
                }
                List.copyOf(running).stream()
                        .filter(trial -> trial.ticket == null)
                        .forEach(this::step);
                if (now > 3 * PATIENCE) {
                    throw new AssertionError("the run does not end");
                }
            }
            return this;
        }

        private void tickHolding(List<Trial> held) {
            if (held.isEmpty()) {
                now += TICK;
            } else {
                held.get(0).meter.onHold(() -> tickHolding(held.subList(1, held.size())));
            }
        }

        private void step(Trial trial) {
            Step step = trial.granted != null ? trial.granted : traffic.next(trial.request, now);
            suspended |= step == Step.OUT_OF_PATIENCE;
            if (step == Step.GIVE_UP) {
                givenUp++;
                end(trial);
            } else if (step == Step.SEND || step == Step.CHECK) {
                trial.granted = step;
                trial.checking = step == Step.CHECK;
                admit(trial);
            }
        }

        /** On one thread nobody could free the room that the meter would wait for, so that wait is made here. */
        private void admit(Trial trial) {
            var ask =
                    new Ask(Role.AGENT, CEILING, 0, usd(CEILING), 0, true, trial.checking ? Source.CHECK : Source.LIVE);
            Limits series = meter.bounds().series();
            long open = meter.inFlight() + 1L;
            if (trial.meter.refusal(ask).isPresent()) {
                refusedByBudget++;
                end(trial);
            } else if (series.usd() == null
                    || (meter.spent().calls() + open <= series.calls()
                            && usd(meter.spent().tokens() + open * CEILING).compareTo(series.usd()) <= 0)) {
                trial.fault = fault(trial);
                trial.ticket = trial.meter.admit(ask);
                trial.granted = null;
                trial.sentAt = now;
                trial.endsAt = trial.fault != null ? now + TICK : slots == null ? now + 1_000 : queue();
                sends++;
            }
        }

        private long queue() {
            Arrays.sort(slots);
            slots[0] = Math.max(slots[0], now) + 1_000;
            return slots[0];
        }

        private PassingFault fault(Trial trial) {
            long busy = running.stream()
                    .filter(each -> each.ticket != null && each.fault == null)
                    .count();
            if (now >= outageFrom && now < outageTo) {
                return outage;
            }
            if (busy >= atOnce || served >= perMinute) {
                return PassingFault.LIMITED;
            }
            if (trial.id >= trials - broken && !trial.checking) {
                return brokenBy;
            }
            served++;
            double roll = dice.nextDouble();
            return roll < lost ? PassingFault.LOST : roll < lost + overloaded ? PassingFault.UNAVAILABLE : null;
        }

        private void receive(Trial trial) {
            long used = 1 + dice.nextInt((int) CEILING);
            if (trial.fault == null || !trial.fault.refusal()) {
                billedTokens += used;
                billedCalls++;
                trial.billed += trial.checking ? 0 : 1;
                mostBilledForOne = Math.max(mostBilledForOne, trial.billed);
            }
            if (trial.checking) {
                traffic.checked(trial.request, trial.fault == null, now);
            } else if (trial.fault == null) {
                traffic.remember(new AnsweredRequest(OpenAiWire.RESPONSES, Json.object(), 2, Map.of(), ""));
                lastLatency = now - trial.sentAt;
                traffic.answered(trial.request, lastLatency, now);
                trial.ticket.settle(new Usage(used, 0L, usd(used), null));
                finished++;
                end(trial);
                return;
            } else {
                long wait = Math.min(4_000, 500L << Math.min(trial.failures++, 4));
                traffic.failed(trial.request, trial.id, trial.fault, wait, false, now);
            }
            if (trial.fault == null) {
                trial.ticket.settle(new Usage(used, 0L, usd(used), null));
            } else if (trial.fault.refusal()) {
                trial.ticket.refuse(FAULT, Usage.of(0, 0));
            } else {
                trial.ticket.fail(FAULT, Usage.UNKNOWN);
            }
            trial.ticket = null;
        }

        private void end(Trial trial) {
            longestTrial = Math.max(longestTrial, trial.meter.duration());
            traffic.leave(trial.request);
            running.remove(trial);
        }
    }
}
