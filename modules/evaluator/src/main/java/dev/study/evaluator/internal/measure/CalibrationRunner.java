package dev.study.evaluator.internal.measure;

import static java.util.Objects.requireNonNull;

import dev.study.core.StudyException;
import dev.study.core.internal.io.Json;
import dev.study.process.internal.ScratchFolder;
import dev.study.spi.Node;
import dev.study.spi.Problems;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

/** Runs a calibration: an evaluator judges samples whose gold verdicts it cannot see. */
public final class CalibrationRunner {
    /** @param waiting the samples that the command was to run, and did not */
    public record State(
            CalibrationSamples set, BudgetState budget, EvaluationBatch.StopReason stop, List<String> waiting) {}

    private CalibrationRunner() {}

    public static <T> T run(EvaluationBatch.Options options, Function<State, T> report) throws IOException {
        var setup = new EvaluationBatchFile(options, "samples", "only");
        Problems problems = setup.root().origin().problems();
        Node own = setup.root().get("samples");
        Node agents = setup.root().get("agents");
        if (!own.present() && agents.present() && !(agents.has("collector") && agents.has("judge"))) {
            agents.problem(
                    "the shipped samples need both a collector and a judge",
                    "name both; they may be the same model or command");
        }
        try (ScratchFolder scratch = ScratchFolder.create()) {
            Node document = own.present()
                    ? EvaluationBatchFile.document(own).orElseThrow(() -> StudyException.config(problems.describe()))
                    : BuiltInSamples.unpack(scratch.work(), problems);
            Map<String, DeliveryToEvaluate> items = new LinkedHashMap<>();
            CalibrationSamples set = CalibrationSamples.read(document, setup, items);
            int invocations = setup.invocations(items.values());
            problems.throwIfAny(StudyException::config);
            Map<String, String> digests = new LinkedHashMap<>();
            items.forEach((id, item) -> {
                GoldVerdicts gold = gold(set, id);
                digests.put(id, Json.digest(List.of(item.content(), gold.whole(), new TreeMap<>(gold.leaves()))));
            });
            try (EvaluationBatch batch = EvaluationBatch.open(
                    options, setup, new BudgetEvent.Opened("calibration", invocations, digests), items)) {
                BudgetState budgetState = batch.budgetState();
                List<String> ids = List.copyOf(items.keySet());
                List<BudgetState.PendingEvaluation> jobs = options.recheck()
                        ? budgetState.recheck(ids, run -> !gold(set, run.item()).metBy(run.result()))
                        : budgetState.firstPass(ids);
                EvaluationBatch.StopReason stop =
                        batch.run(jobs, own.path().stream().toList());
                return batch.publish(report.apply(new State(set, budgetState, stop, budgetState.waiting(ids, jobs))));
            }
        }
    }

    private static GoldVerdicts gold(CalibrationSamples set, String id) {
        return requireNonNull(set.cases().get(id)).gold();
    }
}
