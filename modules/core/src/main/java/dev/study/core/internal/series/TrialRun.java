package dev.study.core.internal.series;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.study.core.Attempt;
import dev.study.core.Cause;
import dev.study.core.Evidence;
import dev.study.core.Exchange;
import dev.study.core.Failure;
import dev.study.core.FailureException;
import dev.study.core.Goal;
import dev.study.core.Observation;
import dev.study.core.Product;
import dev.study.core.Role;
import dev.study.core.Scenario;
import dev.study.core.StudyException;
import dev.study.core.TrialId;
import dev.study.core.internal.dataset.RowFields;
import dev.study.core.internal.driver.Driver;
import dev.study.core.internal.driver.DriverSession;
import dev.study.core.internal.driver.SimulatedUser;
import dev.study.core.internal.driver.StoredExchanges;
import dev.study.core.internal.driver.TrialContext;
import dev.study.core.internal.plan.ConcurrencyGroup;
import dev.study.core.internal.plan.StudyPlan;
import dev.study.core.meter.Ask;
import dev.study.core.meter.Bounds;
import dev.study.core.meter.Ticket;
import dev.study.core.meter.TrialMeter;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.StringNode;

/** Runs one start of one trial: opens the driver's session, executes the goals, and writes the journal rows. */
public final class TrialRun implements TrialContext {

    private static final int LONGEST_MESSAGE = 2_000;

    private static final Failure ENDED = Failure.of(Cause.INFRASTRUCTURE, "the trial has ended");

    private final StudyPlan plan;
    private final TrialId id;
    private final TrialJournalWriter log;
    private final SeriesResources resources;
    private final StoredExchanges recording;
    private final Scenario scenario;
    private final GoalSource goals;
    private final Driver driver;
    private final TrialMeter meter;
    private final TrialByteLimiter products;
    private final TrialByteLimiter evidence;
    private final TrialRecordingLimiter recorded;
    private final KeptFileCollector keptFiles;
    private final AtomicReference<Failure> failure = new AtomicReference<>();
    private final OneShotEvent stop = new OneShotEvent();
    private final OneShotEvent abort = new OneShotEvent();
    private volatile @Nullable String goal;
    private volatile boolean diverged;
    private volatile Runnable beforeGoal = () -> {};
    private volatile @Nullable GoalLimit goalLimit;

    public TrialRun(StudyPlan plan, TrialId id, int start, SeriesResources resources, StoredExchanges recording) {
        this.plan = plan;
        this.id = id;
        this.log = new TrialJournalWriter(resources.journal(), id, start, resources.beforeSending());
        this.resources = resources;
        this.recording = recording.of(role -> role != Role.USER);
        this.scenario = plan.scenarios().get(id);
        this.driver = plan.arm(id).driver();
        this.products = new TrialByteLimiter("product", "scope", plan.bounds(), resources.productBytes());
        this.evidence = new TrialByteLimiter("evidence", "custody", plan.bounds(), resources.evidenceBytes());
        this.meter = resources.meter().openTrial(log);
        this.recorded = new TrialRecordingLimiter(plan.recordLimits(), meter);
        this.keptFiles =
                new KeptFileCollector(resources.journal(), plan.declaration().secrets(), evidence);
        SimulatedUser user = plan.user();
        boolean adapts = plan.definition().concurrency() == ConcurrencyGroup.AUTOMATIC;
        this.goals = user == null
                ? new GoalSource.Declared(scenario.goals())
                : new SimulatedConversation(
                        user, scenario, new UserCallContext(this, recording.of(role -> role == Role.USER), adapts));
    }

    /**
     * Runs the trial. It gives no attempt when it was cancelled, and so can be started again.
     *
     * @param where facts about this machine, for the trial's first row
     */
    public Optional<Attempt> run(Map<String, ?> where) {
        String key = plan.key(id, scenario);
        log.start(arm(), scenario.id(), key, where);
        List<Observation> observations = new ArrayList<>();
        attempt(() -> {
            DriverSession session = driver.open(this);
            try {
                attempt(() -> executeAll(session, observations));
            } finally {
                attempt(session::close);
                attempt(goals::close);
            }
        });
        Failure beforeEnd = failure.get();
        meter.stop(ENDED);
        Failure ended = meter.abandonOpenTickets()
                .map(open -> requireNonNullElse(beforeEnd, open))
                .orElse(beforeEnd);
        for (Goal left : goals.left(observations)) {
            observations.add(new Observation(
                    left.id(), false, null, requireNonNull(ended), null, 0, written(left, observations.size())));
        }
        boolean unmetered = driver.unmetered(meter.armsTickets());
        var attempt = new Attempt(
                id,
                true,
                observations,
                ended,
                meter.duration(),
                key,
                keptFiles.files(),
                unmetered,
                diverged,
                null,
                keptFiles.base(),
                keptFiles.layers());
        boolean cancelled = ended != null && ended.cause() == Cause.INTERRUPTED;
        Optional<Attempt> stored = cancelled ? Optional.empty() : Optional.of(attempt);
        Optional<String> edited = driver.changed().or(plan.arm(id).code()::changed);
        // Which version this trial ran is not known, so it keeps no attempt and a resume starts it again.
        log.end(edited.isPresent() ? Optional.empty() : stored);
        if (edited.isPresent()) {
            throw StudyException.custody(Text.quote(edited.get())
                    + " changed while the study was running, so the result is not sealed"
                    + "\n  fix: undo the change and resume the result, which study list shows, or run the study again");
        }
        return stored;
    }

    private void executeAll(DriverSession session, List<Observation> done) {
        while (failure.get() == null) {
            var next = new AtomicReference<Goal>();
            // The time that a simulated user takes is not the arm's.
            meter.onHold(() -> goals.next(done).ifPresent(next::set));
            Goal asked = next.get();
            if (asked == null) {
                return;
            }
            meter.onHold(beforeGoal);
            done.add(execute(session, asked, written(asked, done.size())));
        }
    }

    /** The input of a goal that the scenario does not hold. */
    private @Nullable JsonNode written(Goal asked, int index) {
        return index < scenario.goals().size() && scenario.goals().get(index).equals(asked) ? null : asked.input();
    }

    private Observation execute(DriverSession session, Goal next, @Nullable JsonNode written) {
        goal = next.id();
        meter.openGoal(next.id());
        products.nextGoal();
        evidence.nextGoal();
        JsonNode value;
        boolean whole = false;
        try {
            value = session.execute(next);
            whole = true;
        } catch (RuntimeException e) {
            latch(classify(e));
            value = e instanceof FailureException failed ? failed.partial().orElse(null) : null;
        }
        TrialMeter.Closed closed = meter.closeGoal();
        goal = null;
        goalLimit = null;
        closed.failure().ifPresent(this::latch);
        Optional<Failure> oversized =
                value == null ? Optional.empty() : products.take(TrialByteLimiter.size(value), false);
        oversized.ifPresent(this::latch);
        Product product = value == null || oversized.isPresent() ? null : new Product(value, !whole);
        return new Observation(next.id(), true, product, failure.get(), closed.spend(), closed.duration(), written);
    }

    private void attempt(Runnable work) {
        try {
            work.run();
        } catch (RuntimeException e) {
            latch(classify(e));
        }
    }

    private static Failure classify(RuntimeException e) {
        return e instanceof FailureException failed
                ? failed.failure()
                : Failure.of(Cause.INFRASTRUCTURE, Text.reason(e));
    }

    /** Fails the trial if one of its deadlines has passed. */
    public void checkDeadlines() {
        GoalLimit own = goalLimit;
        meter.overdue()
                .or(() -> own == null ? Optional.empty() : own.passedAt(meter.duration()))
                .ifPresent(this::abort);
    }

    /** Fails the trial, and gives up even the requests that it has sent. */
    public void abort(Failure cause) {
        latch(cause);
        abort.raise();
    }

    private Failure latch(Failure cause) {
        Failure safe = safe(cause);
        if (failure.compareAndSet(null, safe) && !safe.equals(ENDED) && !log.ended()) {
            if (plan.stopsOnFailure() || (safe.stop() != null && safe.stop().ofSeries())) {
                resources.end().accept(safe);
            }
            meter.stop(safe);
            stop.raise();
        }
        return requireNonNull(failure.get());
    }

    private Failure safe(Failure cause) {
        String message = Text.shorten(plan.declaration().secrets().redactError(cause.message()), LONGEST_MESSAGE);
        // What would be an arm's own fault is, in its user, a fault of the set-up.
        return cause.role() == Role.USER && cause.armsOwn()
                ? new Failure(Cause.INFRASTRUCTURE, Role.USER, "the simulated user failed: " + message, null)
                : new Failure(cause.cause(), cause.role(), message, cause.stop());
    }

    @Override
    public TrialId id() {
        return id;
    }

    @Override
    public String arm() {
        return plan.arm(id).name();
    }

    @Override
    public JsonNode field(String name) {
        boolean named = driver.templates().stream()
                .anyMatch(template -> template.fields().contains(name));
        return named ? RowFields.find(scenario.row(), name) : MissingNode.getInstance();
    }

    @Override
    public Optional<String> goal() {
        return Optional.ofNullable(goal);
    }

    @Override
    public void ifLastGoal(Runnable check) {
        goal().ifPresent(running -> goals.ifLast(running, check));
    }

    @Override
    public Optional<JsonNode> history() {
        return goals.history();
    }

    @Override
    public Bounds bounds() {
        return plan.bounds();
    }

    @Override
    public long timeLeft() {
        return meter.timeLeft();
    }

    @Override
    public long productRoom() {
        return products.room();
    }

    @Override
    public Failure oversized(long bytes) {
        return products.refusal(bytes);
    }

    @Override
    public Ticket admit(Ask ask) {
        Optional<Failure> unrecordable = recorded.take(ask);
        if (unrecordable.isPresent()) {
            throw fail(unrecordable.get());
        }
        try {
            return meter.admit(ask);
        } catch (FailureException refused) {
            throw fail(refused.failure());
        }
    }

    @Override
    public Optional<Failure> refusal(Ask ask) {
        return meter.refusal(ask);
    }

    @Override
    public void evidence(String event, JsonNode value) {
        JsonNode safe = event.equals("stderr") && value.isString()
                ? StringNode.valueOf(plan.declaration().secrets().redactError(value.stringValue()))
                : value;
        String name = event.startsWith(CONTAINER_EVENTS) ? "arm." + event : event;
        evidence.take(TrialByteLimiter.size(safe), false)
                .ifPresentOrElse(this::latch, () -> log.evidence(new Evidence(name, goal, safe)));
    }

    @Override
    public void containerEvidence(String event, JsonNode value) {
        log.evidence(new Evidence(event, goal, value));
    }

    @Override
    public String keepLayer(String after, Path file) throws IOException {
        return keptFiles.keepLayer(after, file);
    }

    @Override
    public void beforeEachGoal(Runnable work) {
        beforeGoal = work;
    }

    @Override
    public void limitNextGoal(long millis, String source) {
        goalLimit = new GoalLimit(meter.duration(), millis, source);
    }

    @Override
    public void describeBase(@Nullable String path, @Nullable String unkeptAdded, @Nullable String unkeptChanged) {
        keptFiles.describeBase(path, unkeptAdded, unkeptChanged);
    }

    @Override
    public void keepInBase(String path, @Nullable Path file, @Nullable String change) {
        keptFiles.keep(path, file, change, true).ifPresent(this::latch);
    }

    @Override
    public void keep(String path, @Nullable Path file, @Nullable String change) {
        keptFiles.keep(path, file, change, false).ifPresent(this::latch);
    }

    @Override
    public void record(Exchange exchange) {
        if (plan.definition().record()) {
            recorded.take(exchange).ifPresentOrElse(this::latch, () -> log.exchange(exchange));
        }
    }

    @Override
    public void recordMetadata(Exchange exchange) {
        if (plan.definition().record()) {
            log.metadata(exchange);
        }
    }

    @Override
    public void offTheClock(Runnable work) {
        meter.offTheClock(work);
    }

    @Override
    public boolean waitsOutOutages() {
        return true;
    }

    @Override
    public boolean answeredElsewhere(String model) {
        return resources.outages().answeredElsewhere(model);
    }

    @Override
    public boolean adaptsConcurrency() {
        return plan.definition().concurrency() == ConcurrencyGroup.AUTOMATIC
                && driver.pacedBy().isPresent();
    }

    @Override
    public void onHold(Runnable wait) {
        meter.onHold(wait);
    }

    @Override
    public void waitingFor(String model) {
        resources.outages().waitingFor(model);
    }

    @Override
    public FailureException suspendSeries(Failure cause) {
        resources.outages().suspend(safe(cause).message());
        return fail(TrialExecutor.CANCELLED);
    }

    @Override
    public StoredExchanges recording() {
        return recording;
    }

    @Override
    public boolean limitsBytes() {
        return plan.declaration().root().get("bounds").json().findValue("bytes") != null;
    }

    @Override
    public void diverged() {
        diverged = true;
    }

    @Override
    public FailureException fail(Failure cause) {
        return new FailureException(latch(cause));
    }

    @Override
    public FailureException endSeries(Failure cause) {
        resources.end().accept(safe(cause));
        return fail(cause);
    }

    @Override
    public Optional<Failure> failure() {
        return Optional.ofNullable(failure.get());
    }

    @Override
    public Subscription onStop(Runnable action) {
        return stop.subscribe(action);
    }

    @Override
    public Subscription onAbort(Runnable action) {
        return abort.subscribe(action);
    }
}
