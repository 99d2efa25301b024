package dev.study.evaluator.internal.measure;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.study.core.Control;
import dev.study.core.StudyException;
import dev.study.core.internal.io.DurableFiles;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.storage.ResultFolder;
import dev.study.core.internal.storage.ResultSeal;
import dev.study.evaluator.Budget;
import dev.study.evaluator.Decision;
import dev.study.evaluator.internal.agent.AgentSettings;
import dev.study.evaluator.internal.delivery.DeliverySnapshot;
import dev.study.evaluator.internal.delivery.HiddenPaths;
import dev.study.evaluator.internal.manifest.EvaluationManifest;
import dev.study.evaluator.internal.observe.EvaluationClock;
import dev.study.evaluator.internal.run.EvaluationRunner;
import dev.study.evaluator.internal.store.StoredEvaluation;
import dev.study.evaluator.internal.turn.EnclosingStudyBudget;
import dev.study.models.internal.provider.ModelProvider;
import dev.study.spi.internal.Text;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs the evaluations of a calibration or campaign one after another, within the budget that its folder records. */
public final class EvaluationBatch implements Closeable {
    /** After so many infrastructure failures in a row the fault is the machine's, and going on would waste the budget. */
    private static final int MOST_FAULTS = 3;

    /**
     * @param name what messages call the file
     * @param instrument the digest of Study's own code
     * @param hidden what no sandbox may show, besides the file and the folder
     * @param listener is told of each evaluation as it ends
     */
    public record Options(
            Path file,
            String name,
            Path out,
            boolean recheck,
            BudgetEvent.@Nullable Increased growth,
            Map<String, String> environment,
            String instrument,
            List<Path> hidden,
            Control control,
            Consumer<BatchEvaluation> listener) {}

    /** Why a command ended. */
    public enum StopReason {
        DONE,
        BUDGET,
        INFRASTRUCTURE,
        INTERRUPTED,
        DEADLINE
    }

    private final Options options;
    private final BudgetLog budgetLog;
    private final Map<String, DeliveryToEvaluate> items;
    private final long totalDuration;

    private EvaluationBatch(
            Options options, BudgetLog budgetLog, Map<String, DeliveryToEvaluate> items, long totalDuration) {
        this.totalDuration = totalDuration;
        this.options = options;
        this.budgetLog = budgetLog;
        this.items = items;
    }

    /** Begins a folder, or takes one up where it was left. */
    static EvaluationBatch open(
            Options options, EvaluationBatchFile setup, BudgetEvent.Opened plan, Map<String, DeliveryToEvaluate> items)
            throws IOException {
        Path out = real(options.out());
        if (items.values().stream().anyMatch(item -> out.startsWith(item.delivery()))) {
            throw StudyException.config(
                    options.out() + " lies inside a delivery, which is never changed\n  fix: name a folder outside it");
        }
        if (!Files.exists(out.resolve(BudgetLog.FILE)) && (options.recheck() || options.growth() != null)) {
            throw StudyException.config(options.out() + " holds no " + plan.kind()
                    + " yet, so there is nothing to recheck or to add to\n  fix: run it once without those options");
        }
        var batch = new EvaluationBatch(options, BudgetLog.open(options.out(), plan), items, setup.duration());
        try {
            batch.requireSame(plan, setup);
            batch.recover();
            return batch;
        } catch (IOException | RuntimeException e) {
            batch.close();
            throw e;
        }
    }

    /** The path without links, as far as it exists. */
    static Path real(Path path) {
        Path whole = path.toAbsolutePath();
        try {
            return whole.toRealPath();
        } catch (IOException absent) {
            Path parent = whole.getParent();
            return parent == null
                    ? whole
                    : real(parent).resolve(requireNonNull(whole.getFileName())).normalize();
        }
    }

    private void requireSame(BudgetEvent.Opened plan, EvaluationBatchFile setup) {
        BudgetEvent.Opened opened = budgetState().opened();
        if (!opened.kind().equals(plan.kind())) {
            throw StudyException.config(options.out() + " holds a " + opened.kind() + "\n  fix: name another folder");
        }
        Stream.concat(opened.items().keySet().stream(), plan.items().keySet().stream())
                .filter(id ->
                        !Objects.equals(opened.items().get(id), plan.items().get(id)))
                .findFirst()
                .ifPresent(id -> {
                    throw changed(id);
                });
        if (setup.contradicts(opened)) {
            throw StudyException.config("the " + plan.kind() + " began with totalInvocations: " + opened.invocations()
                    + ", and the file cannot change that"
                    + "\n  fix: put it back; the budget grows once, by --additional-invocations with --authorization");
        }
    }

    private StudyException changed(String id) {
        return StudyException.config(Text.quote(id) + " has been added, removed or changed since the "
                + budgetState().opened().kind() + " began\n  fix: put it back as it was, or name a new folder");
    }

    /** An evaluation that was under way when Study died is never run again in that round. */
    private void recover() throws IOException {
        Optional<BatchEvaluation> run = budgetState().unfinished();
        if (run.isPresent()) {
            Path record = options.out().resolve(run.get().path());
            end(
                    run.get().number(),
                    ResultSeal.exists(new ResultFolder(record))
                            ? outcome(StoredEvaluation.open(record))
                            : EvaluationSummary.LOST,
                    0);
        }
    }

    BudgetState budgetState() {
        return budgetLog.budgetState();
    }

    void add(BudgetEvent event) throws IOException {
        budgetLog.add(event);
    }

    /** Refuses what the options ask for, if the budget has had its one increase. */
    void requireGrowable() {
        if (options.growth() != null && budgetState().growth().isPresent()) {
            throw StudyException.config("the budget grows only once, and has grown by "
                    + Text.count(budgetState().growth().get().invocations(), "invocation")
                    + "\n  fix: leave out --additional-invocations, to go on with the "
                    + budgetState().left() + " left");
        }
    }

    /** @param secret what else no sandbox may show */
    StopReason run(List<BudgetState.PendingEvaluation> jobs, List<Path> secret) throws IOException {
        requireGrowable();
        if (options.growth() != null) {
            add(options.growth());
        }
        List<Path> hidden = Stream.of(List.of(options.file(), options.out()), options.hidden(), secret)
                .flatMap(List::stream)
                .toList();
        int faults = 0;
        for (BudgetState.PendingEvaluation job : jobs) {
            DeliveryToEvaluate item = requireNonNull(items.get(job.item()));
            if (options.control().draining()) {
                return StopReason.INTERRUPTED;
            }
            if (timeLeft() <= 0) {
                return StopReason.DEADLINE;
            }
            if (faults == MOST_FAULTS) {
                return StopReason.INFRASTRUCTURE;
            }
            // With less than its whole allowance it would be another evaluator, and a weaker one.
            if (item.reserved() > budgetState().left()) {
                return StopReason.BUDGET;
            }
            EvaluationSummary outcome = evaluate(item, job.round(), hidden);
            if (timeLeft() <= 0 && outcome.broke()) {
                return StopReason.DEADLINE;
            }
            faults = outcome.failureClass() == Decision.FailureClass.INFRASTRUCTURE ? faults + 1 : 0;
        }
        return options.control().cancelled() ? StopReason.INTERRUPTED : StopReason.DONE;
    }

    private long timeLeft() {
        return totalDuration - budgetState().duration();
    }

    private EvaluationSummary evaluate(DeliveryToEvaluate item, int round, List<Path> hidden) throws IOException {
        // The deadline stops it. A lower budget.duration would shorten its turns, and so make it another evaluator.
        var time = new EvaluationClock(timeLeft(), options.control()::cancelled);
        EvaluationManifest manifest = EvaluationManifest.read(item.file(), item.root(), options.environment());
        Optional<DeliverySnapshot> artifact = manifest.artifact(null);
        item.root().origin().problems().throwIfAny(StudyException::config);
        AgentSettings agents = DeliveryToEvaluate.agents(manifest, options.environment());
        // A missing key is refused here, where nothing has been reserved yet.
        agents.runners().forEach(runner -> runner.providers().forEach(ModelProvider::requireUsable));
        DeliveryToEvaluate now =
                DeliveryToEvaluate.of(item.id(), manifest, artifact.orElseThrow(), agents, options.instrument());
        if (!now.content().equals(item.content())) {
            throw changed(item.id());
        }
        if (!now.evaluator().equals(item.evaluator())) {
            throw StudyException.config(
                    "the evaluator changed while it was being measured\n  fix: run the command again");
        }
        int number = budgetState().nextNumber();
        add(new BudgetEvent.Started(number, item.id(), round, item.evaluator(), item.reserved()));
        EvaluationSummary outcome = outcome(EvaluationRunner.run(
                manifest,
                artifact.get(),
                new EvaluationRunner.Options(
                        options.out().resolve(BatchEvaluation.pathOf(number)),
                        null,
                        false,
                        options.environment(),
                        options.instrument(),
                        () -> time.stopped() || time.elapsed() >= time.duration(),
                        Budget.UNLIMITED,
                        EnclosingStudyBudget.NONE,
                        AgentSettings.CustomAgents.NONE,
                        new HiddenPaths(hidden, null))));
        end(number, outcome, time.elapsed());
        return outcome;
    }

    private static EvaluationSummary outcome(StoredEvaluation stored) {
        return EvaluationSummary.of(stored.decision(), stored.seal());
    }

    private void end(int number, EvaluationSummary outcome, long duration) throws IOException {
        String item = budgetState().unfinished().orElseThrow().item();
        add(new BudgetEvent.Ended(number, outcome, duration));
        options.listener().accept(budgetState().latest(item).orElseThrow());
    }

    /** Replaces {@code report.json}, which holds nothing that the budget log does not give. */
    <T> T publish(T report) throws IOException {
        DurableFiles.publish(
                options.out().resolve("report.json"),
                Json.pretty(report).getBytes(UTF_8),
                new ResultFolder(options.out()).local());
        return report;
    }

    @Override
    public void close() throws IOException {
        budgetLog.close();
    }
}
