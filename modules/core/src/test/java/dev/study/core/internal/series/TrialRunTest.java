package dev.study.core.internal.series;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.study.core.Attempt;
import dev.study.core.Cause;
import dev.study.core.Failure;
import dev.study.core.FailureException;
import dev.study.core.Goal;
import dev.study.core.Observation;
import dev.study.core.Product;
import dev.study.core.Role;
import dev.study.core.Scenario;
import dev.study.core.StudyException;
import dev.study.core.TrialId;
import dev.study.core.internal.dataset.FieldTemplate;
import dev.study.core.internal.dataset.ScenarioReader;
import dev.study.core.internal.document.DocumentReader;
import dev.study.core.internal.driver.ArmFileDigests;
import dev.study.core.internal.driver.Driver;
import dev.study.core.internal.driver.DriverKind;
import dev.study.core.internal.driver.DriverSession;
import dev.study.core.internal.driver.StoredExchanges;
import dev.study.core.internal.driver.StudyDeclaration;
import dev.study.core.internal.driver.TrialContext;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.SecretRedactor;
import dev.study.core.internal.plan.StudyPlan;
import dev.study.core.internal.plan.StudyPlanner;
import dev.study.core.internal.storage.Journal;
import dev.study.core.internal.storage.JournalReader;
import dev.study.core.internal.storage.JournalRow;
import dev.study.core.internal.storage.JournalRowType;
import dev.study.core.internal.storage.ResultFolder;
import dev.study.core.meter.Ask;
import dev.study.core.meter.Meter;
import dev.study.core.meter.Usage;
import dev.study.spi.DocumentOrigin;
import dev.study.spi.Node;
import dev.study.spi.Problems;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.StringNode;

/** One trial of two goals, with a real plan, meter and journal, and a driver that each test scripts. */
class TrialRunTest {
    private static final TrialId ID = new TrialId(1, 1, 1);
    private static final JsonNode DONE = StringNode.valueOf("done");

    @TempDir
    Path folder;

    private final List<Failure> seriesEndings = new ArrayList<>();
    private final List<JournalRowType> rows = new ArrayList<>();
    private Optional<String> editedFile = Optional.empty();
    private Optional<Attempt> stored;
    private Meter meter;
    private TrialRun trial;
    private int sessionsClosed;

    @Test
    void goalsRunInTurnAndEachIsChargedWhatItUsed() throws IOException {
        Attempt attempt = run("", context -> {
                    int[] tokens = {3};
                    context.ifLastGoal(() -> tokens[0] = 7);
                    context.admit(Ask.of(Role.AGENT, 50, 0)).settle(Usage.of(tokens[0], 0));
                    return StringNode.valueOf(context.goal().orElseThrow());
                })
                .orElseThrow();

        assertThat(stored.orElseThrow().completed()).isTrue();
        assertThat(attempt.observations())
                .map(goal -> goal.product().value().stringValue())
                .containsExactly("first", "second");
        assertThat(meter.spent().tokens()).isEqualTo(10);
        assertThat(rows).map(Enum::name).containsExactly("ADMISSION", "SETTLEMENT", "ADMISSION", "SETTLEMENT");
        assertThat(sessionsClosed).isOne();
    }

    @Test
    void aFailedGoalKeepsItsPartialProductAndTheNextIsNotRun() throws IOException {
        Attempt attempt = run("", context -> {
                    throw new FailureException(Failure.of(Cause.CRASH, "it fell"), DONE);
                })
                .orElseThrow();

        assertThat(attempt.failure().cause()).isEqualTo(Cause.CRASH);
        assertThat(attempt.observations().get(0).product()).isEqualTo(new Product(DONE, true));
        assertThat(attempt.observations()).map(Observation::executed).containsExactly(true, false);
        assertThat(sessionsClosed).isOne();
        assertThat(seriesEndings).isEmpty();
    }

    @Test
    void aDriversOwnBugIsNotTheArmsFailure() throws IOException {
        Attempt attempt = run("", context -> {
                    throw new IllegalStateException("a bug");
                })
                .orElseThrow();

        assertThat(attempt.failure().cause()).isEqualTo(Cause.INFRASTRUCTURE);
        assertThat(attempt.failure().armsOwn()).isFalse();
    }

    @Test
    void aRefusalFailsTheTrialEvenIfTheDriverSwallowsItOrFailsAgain() throws IOException {
        Attempt attempt = run("bounds: {goal: {tokens: 10}}", context -> {
                    assertThatThrownBy(() -> context.admit(Ask.of(Role.AGENT, 11, 0)))
                            .isInstanceOf(FailureException.class);
                    context.fail(Failure.of(Cause.CRASH, "later"));
                    return DONE;
                })
                .orElseThrow();

        assertThat(attempt.failure().cause()).isEqualTo(Cause.CAPACITY);
        assertThat(meter.spent().tokens()).isZero();
        assertThat(seriesEndings).isEmpty();
    }

    @Test
    void aSpentSeriesBudgetEndsTheSeries() throws IOException {
        Attempt attempt = run("bounds: {series: {tokens: 10}}", context -> {
                    context.admit(Ask.of(Role.AGENT, 6, 0)).settle(Usage.of(6, 0));
                    return DONE;
                })
                .orElseThrow();

        assertThat(attempt.observations()).map(Observation::completed).containsExactly(true, false);
        assertThat(seriesEndings).containsExactly(attempt.failure());
    }

    @Test
    void aTicketLeftOpenIsChargedItsCeiling() throws IOException {
        Attempt attempt = run("", context -> {
                    context.admit(Ask.of(Role.AGENT, 50, 0));
                    return DONE;
                })
                .orElseThrow();

        assertThat(attempt.completed()).isFalse();
        assertThat(meter.spent().tokens()).isEqualTo(50);
        assertThat(rows).map(Enum::name).containsExactly("ADMISSION", "SETTLEMENT");
    }

    @Test
    void aProductPastTheLimitIsNotKept() throws IOException {
        Attempt attempt = run("bounds: {goal: {bytes: 100}}", context -> StringNode.valueOf("x".repeat(200)))
                .orElseThrow();

        assertThat(attempt.failure().cause()).isEqualTo(Cause.CAPACITY);
        assertThat(attempt.observations().get(0).product()).isNull();
    }

    @Test
    void aCancelledTrialTellsItsDriverAndLeavesNoAttempt() throws IOException {
        List<String> heard = new ArrayList<>();

        Optional<Attempt> attempt = run("", context -> {
            context.onStop(() -> heard.add("stop"));
            context.onAbort(() -> heard.add("abort"));
            trial.abort(Failure.of(Cause.INTERRUPTED, "cancelled"));
            return DONE;
        });

        assertThat(attempt).isEmpty();
        assertThat(heard).containsExactly("stop", "abort");
        assertThat(stored).isEmpty();
    }

    @Test
    void aTrialWhoseCodeWasEditedLeavesNoAttempt() {
        editedFile = Optional.of("agent.py");

        assertThatThrownBy(() -> run("", context -> DONE))
                .isInstanceOf(StudyException.class)
                .hasMessageContaining("\"agent.py\" changed");
        assertThat(stored).isEmpty();
    }

    @Test
    void anEndedTrialAdmitsNothing() throws IOException {
        run("", context -> DONE);

        assertThatThrownBy(() -> trial.admit(Ask.of(Role.AGENT, 1, 0))).isInstanceOf(FailureException.class);
        assertThat(meter.spent().tokens()).isZero();
        assertThat(seriesEndings).isEmpty();
    }

    private Optional<Attempt> run(String bounds, Function<TrialContext, JsonNode> goal) throws IOException {
        StudyPlan plan = plan(bounds, new ScriptedDriver(goal));
        var result = new ResultFolder(folder);
        meter = new Meter(plan.bounds());
        long bytes = plan.bounds().series().bytes();
        try (var journal = new Journal(result, new SecretRedactor())) {
            var resources = new SeriesResources(
                    meter,
                    journal,
                    new ByteQuota.Local(new AtomicLong(), bytes),
                    new ByteQuota.Local(new AtomicLong(), bytes),
                    seriesEndings::add,
                    () -> {},
                    new OutageWatch(model -> false));
            trial = new TrialRun(plan, ID, 1, resources, StoredExchanges.NONE);
            return trial.run(Map.of());
        } finally {
            try (var reader = new JournalReader(result, plan.schedule())) {
                reader.rows(ID).stream().map(JournalRow::type).forEach(rows::add);
                assertThat(reader.starts(ID)).isOne();
                stored = reader.attempt(ID);
            }
            plan.scenarios().close();
        }
    }

    private StudyPlan plan(String bounds, ScriptedDriver driver) {
        String study = """
                arms: {a: {scripted: true}}
                scenarios: [{id: s, goals: [{id: first, input: one}, {id: second, input: two}]}]
                """ + bounds;
        Node root =
                DocumentReader.parse(study.getBytes(UTF_8), new DocumentOrigin("study.yaml", folder, new Problems()));
        return StudyPlanner.plan(
                new StudyDeclaration(root, Map.of(), new SecretRedactor()),
                List.of(driver),
                arm -> new NoFiles(Map.of(), Map.of(), Map.of(), editedFile),
                checks -> ScenarioReader.read(root, Map.of(), checks, null),
                new StudyPlanner.Choices(null, null, null, "instrument"));
    }

    private record NoFiles(
            Map<String, String> agent,
            Map<String, String> subject,
            Map<String, String> assets,
            Optional<String> changed)
            implements ArmFileDigests {
        @Override
        public boolean covers(String name, String digest) {
            return false;
        }
    }

    private final class ScriptedDriver implements DriverKind, Driver {
        private final Function<TrialContext, JsonNode> goal;

        ScriptedDriver(Function<TrialContext, JsonNode> goal) {
            this.goal = goal;
        }

        @Override
        public String key() {
            return "scripted";
        }

        @Override
        public Driver read(Node arm, StudyDeclaration declaration) {
            return this;
        }

        @Override
        public JsonNode definition() {
            return Json.object();
        }

        @Override
        public List<FieldTemplate> templates() {
            return List.of();
        }

        @Override
        public void check(Scenario scenario) {}

        @Override
        public DriverSession open(TrialContext context) {
            return new DriverSession() {
                @Override
                public JsonNode execute(Goal next) {
                    return goal.apply(context);
                }

                @Override
                public void close() {
                    sessionsClosed++;
                }
            };
        }
    }
}
