package dev.study.evaluator.internal.turn;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.study.core.Cause;
import dev.study.core.Exchange;
import dev.study.core.Failure;
import dev.study.core.FailureException;
import dev.study.core.internal.driver.ModelCallContext;
import dev.study.core.internal.io.Json;
import dev.study.core.meter.Admission;
import dev.study.core.meter.Ask;
import dev.study.core.meter.Bounds;
import dev.study.core.meter.Limits;
import dev.study.core.meter.Meter;
import dev.study.core.meter.Settlement;
import dev.study.core.meter.Ticket;
import dev.study.core.meter.TrialMeter;
import dev.study.core.result.Call;
import dev.study.evaluator.internal.observe.EvaluationClock;
import dev.study.evaluator.internal.store.EvaluationWriter;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Reserves, records and settles one turn's model calls in the evaluation's ledger. */
final class MeteredTurn implements ModelCallContext, TrialMeter.Listener {
    private static final Limits REQUEST = new Limits(600_000, 1, 32_000_000, 32L << 20, null);
    private static final Limits TURN = new Limits(Long.MAX_VALUE, 1_000, Long.MAX_VALUE, 1L << 30, null);

    private final int number;
    private final EvaluationWriter writer;
    private final EvaluationUsage usage;
    private final EvaluationClock clock;
    private final Bounds bounds;
    private final TrialMeter meter;
    private final CompletableFuture<Failure> stopped = new CompletableFuture<>();
    private final CompletableFuture<Failure> aborted = new CompletableFuture<>();
    private final Map<Integer, Admission> admissions = new ConcurrentHashMap<>();
    private volatile boolean closed;

    /** @param share what this turn may use */
    MeteredTurn(int number, Limits share, EvaluationWriter writer, EvaluationUsage usage, EvaluationClock clock) {
        this.clock = clock;
        this.number = number;
        this.writer = writer;
        this.usage = usage;
        Limits turn = share.within(TURN);
        bounds = new Bounds(REQUEST, turn, turn, turn);
        meter = new Meter(bounds).openTrial(this);
    }

    @Override
    public void admitted(Admission admission) {
        admissions.put(admission.ticket(), admission);
        writer.append("admit", Json.object().put("turn", number).set("admission", Json.of(admission)));
    }

    @Override
    public void settled(Settlement settlement) {
        usage.charge(new Call(requireNonNull(admissions.get(settlement.ticket())), settlement));
        writer.append("settle", Json.object().put("turn", number).set("settlement", Json.of(settlement)));
    }

    @Override
    public void record(Exchange exchange) {
        if (!closed) {
            answeredBy(exchange).ifPresent(model -> usage.addModel(exchange.provider() + "/" + model));
            writer.writeJson("turns/" + number + "/exchange-" + exchange.ticket() + ".json", exchange);
        }
    }

    /** The name that the provider gave, since an alias may stand for any model. Failing that, the one that was asked for. */
    private static Optional<String> answeredBy(Exchange exchange) {
        if (exchange.status() == null || exchange.status() / 100 != 2) {
            return Optional.empty();
        }
        String reply = new String(exchange.reply().bytes(), UTF_8);
        return Stream.of(
                        Stream.of(reply),
                        reply.lines().limit(20).map(line -> line.replaceFirst("^data:", "")),
                        Stream.of(new String(exchange.request().bytes(), UTF_8)))
                .flatMap(texts -> texts)
                .map(Json::parseOrMissing)
                .flatMap(event -> Stream.of("/model", "/message/model", "/response/model")
                        .flatMap(place -> event.at(place).stringValueOpt().stream()))
                .filter(name -> !name.isBlank())
                .findFirst();
    }

    Optional<Failure> overdue() {
        return meter.overdue();
    }

    /** Gives up even the requests that were already sent. */
    void abort(Failure failure) {
        aborted.complete(fail(failure).failure());
    }

    /** What is still open is charged at its ceiling, and nothing more is admitted. */
    void close() {
        abort(Failure.of(Cause.DEADLINE, "the turn is over"));
        meter.abandonOpenTickets();
        closed = true;
    }

    @Override
    public Ticket admit(Ask ask) {
        try {
            return meter.admit(ask);
        } catch (FailureException refused) {
            if (refused.failure().cause() == Cause.CAPACITY) {
                usage.refused();
            }
            throw fail(refused.failure());
        }
    }

    @Override
    public Optional<Failure> refusal(Ask ask) {
        return meter.refusal(ask);
    }

    @Override
    public FailureException fail(Failure failure) {
        stopped.complete(failure);
        meter.stop(stopped.join());
        return new FailureException(stopped.join());
    }

    @Override
    public FailureException endSeries(Failure failure) {
        return fail(failure);
    }

    @Override
    public Optional<Failure> failure() {
        return stopped.isDone() ? Optional.of(stopped.join()) : Optional.empty();
    }

    @Override
    public Subscription onStop(Runnable action) {
        return when(stopped, action);
    }

    @Override
    public Subscription onAbort(Runnable action) {
        return when(aborted, action);
    }

    private static Subscription when(CompletableFuture<Failure> event, Runnable action) {
        CompletableFuture<Void> pending = event.thenRun(action);
        return () -> pending.cancel(false);
    }

    @Override
    public Bounds bounds() {
        return bounds;
    }

    @Override
    public long timeLeft() {
        return meter.timeLeft();
    }

    @Override
    public boolean waitsOutOutages() {
        return true;
    }

    @Override
    public void onHold(Runnable wait) {
        clock.hold(() -> meter.onHold(wait));
    }

    /** A turn has one goal: its answer. */
    @Override
    public void ifLastGoal(Runnable check) {
        check.run();
    }
}
