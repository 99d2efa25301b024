package dev.study.evaluator.internal.measure;

import static java.util.Objects.requireNonNull;

import dev.study.core.StudyException;
import dev.study.core.internal.io.Json;
import dev.study.evaluator.internal.measure.CampaignInventory.Group;
import dev.study.evaluator.internal.measure.CampaignInventory.ListedDelivery;
import dev.study.process.internal.ScratchFolder;
import dev.study.spi.Node;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Runs a campaign: an evaluator judges real deliveries, and the holdouts are kept from shaping it unnoticed. */
public final class CampaignRunner {
    /** @param waiting the deliveries that have not been assessed, or that the command was to recheck and did not */
    public record State(
            CampaignInventory inventory,
            Map<String, String> leftOut,
            BudgetState budget,
            EvaluationBatch.StopReason stop,
            List<String> waiting) {}

    private CampaignRunner() {}

    /** @param consumed holdouts that have led to a change of the evaluator */
    public static <T> T run(
            EvaluationBatch.Options options, boolean holdouts, List<String> consumed, Function<State, T> report)
            throws IOException {
        if (holdouts && options.recheck()) {
            throw StudyException.config("a recheck starts no new holdout, and covers those that have run"
                    + "\n  fix: give --holdouts or --recheck, not both");
        }
        var setup = new EvaluationBatchFile(options, "deliveries", "inventory");
        try (ScratchFolder scratch = ScratchFolder.create()) {
            var earlier = new EarlierEvaluations(setup, options.out(), scratch.work());
            return assess(options, setup, earlier, holdouts, consumed, report);
        }
    }

    private static <T> T assess(
            EvaluationBatch.Options options,
            EvaluationBatchFile setup,
            EarlierEvaluations earlier,
            boolean holdouts,
            List<String> consumed,
            Function<State, T> report)
            throws IOException {
        Map<String, DeliveryToEvaluate> items = new LinkedHashMap<>(earlier.items());
        CampaignInventory inventory = inventory(setup, earlier, items);
        Map<String, String> digests = new LinkedHashMap<>();
        for (ListedDelivery each : inventory.listed()) {
            digests.put(each.id(), Json.digest(each));
            inventory.duplicateOf(each).ifPresent(first -> items.remove(each.id()));
        }
        int invocations = setup.invocations(items.values());
        setup.root().origin().problems().throwIfAny(StudyException::config);
        try (EvaluationBatch batch =
                EvaluationBatch.open(options, setup, new BudgetEvent.Opened("campaign", invocations, digests), items)) {
            BudgetState budgetState = batch.budgetState();
            batch.requireGrowable();
            consume(batch, inventory, consumed);
            List<String> ids = inventory.order(budgetState, holdouts || options.recheck());
            List<BudgetState.PendingEvaluation> jobs = options.recheck()
                    ? budgetState.recheck(ids, run -> run.result().broke())
                    : budgetState.firstPass(ids);
            requireFrozen(
                    inventory,
                    budgetState,
                    jobs.stream()
                            .map(job -> requireNonNull(items.get(job.item())))
                            .toList());
            EvaluationBatch.StopReason stop = batch.run(jobs, earlier.records());
            List<String> waiting = budgetState.waiting(inventory.order(budgetState, true), jobs);
            return batch.publish(report.apply(new State(inventory, earlier.leftOut(), budgetState, stop, waiting)));
        }
    }

    private static CampaignInventory inventory(
            EvaluationBatchFile setup, EarlierEvaluations earlier, Map<String, DeliveryToEvaluate> items) {
        List<ListedDelivery> listed = new ArrayList<>(earlier.listed());
        Node list = setup.root().has("inventory")
                ? setup.root().get("deliveries")
                : setup.root().required("deliveries", "[{id: first, manifest: manifest.yaml, artifact: first}]");
        EvaluationBatchFile.entries(list, "delivery").forEach((id, entry) -> {
            entry.only("id", "manifest", "artifact", "lineage", "group");
            if (items.containsKey(id)) {
                entry.problem("the inventory already has " + Text.quote(id), "give this delivery another id");
            }
            // Two spellings that look alike would let a holdout share its lineage with development unseen.
            String lineage = Normalizer.normalize(entry.get("lineage").text(id).strip(), Normalizer.Form.NFC);
            String word = entry.get("group").choice("development", List.of("development", "holdout"));
            setup.item(id, entry, manifest -> manifest, manifest -> {}).ifPresent(item -> {
                items.put(id, item);
                listed.add(
                        new ListedDelivery(id, lineage, Group.valueOf(word.toUpperCase(Locale.ROOT)), item.content()));
            });
        });
        return new CampaignInventory(listed);
    }

    private static void consume(EvaluationBatch batch, CampaignInventory inventory, List<String> ids)
            throws IOException {
        BudgetState budgetState = batch.budgetState();
        for (String id : ids) {
            if (budgetState.latest(id).isEmpty()
                    || inventory.group(inventory.get(id), budgetState) == Group.DEVELOPMENT) {
                throw StudyException.config(Text.quote(id) + " is not a holdout that has been assessed"
                        + "\n  fix: name the one whose evaluation led to the change");
            }
        }
        for (String id : ids) {
            // Naming it again changes nothing, and so does not lift a later freeze.
            if (inventory.group(inventory.get(id), budgetState) == Group.HOLDOUT) {
                batch.add(new BudgetEvent.HoldoutConsumed(id));
            }
        }
    }

    private static void requireFrozen(
            CampaignInventory inventory, BudgetState budgetState, List<DeliveryToEvaluate> due) {
        Optional<String> frozen = inventory.frozen(budgetState);
        if (frozen.isPresent()
                && due.stream().anyMatch(item -> !item.evaluator().equals(frozen.get()))) {
            throw StudyException.config("the evaluator has changed since the holdouts began, on "
                    + frozen.get().substring(0, 12)
                    + "\n  fix: put it back as it was, or name each holdout that led to the change with --consumed ID");
        }
    }
}
