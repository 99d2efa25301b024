package dev.study.evaluator.internal.measure;

import static java.util.Objects.requireNonNull;

import dev.study.core.StudyException;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.Text;
import dev.study.core.internal.tree.Node;
import dev.study.evaluator.internal.measure.Inventory.Group;
import dev.study.evaluator.internal.measure.Inventory.Listed;
import java.io.IOException;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Runs an evaluator over real deliveries, and keeps the holdouts from shaping it unnoticed. */
public final class Campaigner {
    /** @param waiting the deliveries that have not been assessed, or that the command was to recheck and did not */
    public record State(Inventory inventory, Books books, Batch.Stop stop, List<String> waiting) {}

    private Campaigner() {}

    /** @param consumed holdouts that have led to a change of the evaluator */
    public static <T> T run(Batch.Options options, boolean holdouts, List<String> consumed, Function<State, T> report)
            throws IOException {
        if (holdouts && options.recheck()) {
            throw StudyException.config("a recheck starts no new holdout, and covers those that have run"
                    + "\n  fix: give --holdouts or --recheck, not both");
        }
        var setup = new Setup(options, "deliveries");
        Map<String, Item> items = new LinkedHashMap<>();
        Inventory inventory = inventory(setup, items);
        Map<String, String> digests = new LinkedHashMap<>();
        for (Listed each : inventory.listed()) {
            digests.put(each.id(), Json.digest(each));
            inventory.duplicateOf(each).ifPresent(first -> items.remove(each.id()));
        }
        int invocations = setup.invocations(items.values());
        setup.root().origin().problems().throwIfAny();
        try (Batch batch = Batch.open(options, setup, new Event.Opened("campaign", invocations, digests), items)) {
            Books books = batch.books();
            batch.requireGrowable();
            consume(batch, inventory, consumed);
            List<String> ids = inventory.order(books, holdouts || options.recheck());
            List<Books.Job> jobs =
                    options.recheck() ? books.recheck(ids, run -> run.result().broke()) : books.firstPass(ids);
            requireFrozen(
                    inventory,
                    books,
                    jobs.stream()
                            .map(job -> requireNonNull(items.get(job.item())))
                            .toList());
            Batch.Stop stop = batch.run(jobs, List.of());
            List<String> waiting = books.waiting(inventory.order(books, true), jobs);
            return batch.publish(report.apply(new State(inventory, books, stop, waiting)));
        }
    }

    private static Inventory inventory(Setup setup, Map<String, Item> items) {
        List<Listed> listed = new ArrayList<>();
        Node list = setup.root().required("deliveries", "[{id: first, manifest: manifest.yaml, artifact: first}]");
        Setup.entries(list, "delivery").forEach((id, entry) -> {
            entry.only("id", "manifest", "artifact", "lineage", "group");
            // Two spellings that look alike would let a holdout share its lineage with development unseen.
            String lineage = Normalizer.normalize(entry.get("lineage").text(id).strip(), Normalizer.Form.NFC);
            String word = entry.get("group").choice("development", List.of("development", "holdout"));
            setup.item(id, entry, manifest -> manifest, manifest -> {}).ifPresent(item -> {
                items.put(id, item);
                listed.add(new Listed(id, lineage, Group.valueOf(word.toUpperCase(Locale.ROOT)), item.content()));
            });
        });
        return new Inventory(listed);
    }

    private static void consume(Batch batch, Inventory inventory, List<String> ids) throws IOException {
        Books books = batch.books();
        for (String id : ids) {
            if (books.latest(id).isEmpty() || inventory.group(inventory.get(id), books) == Group.DEVELOPMENT) {
                throw StudyException.config(Text.quote(id) + " is not a holdout that has been assessed"
                        + "\n  fix: name the one whose evaluation led to the change");
            }
        }
        for (String id : ids) {
            // Naming it again changes nothing, and so does not lift a later freeze.
            if (inventory.group(inventory.get(id), books) == Group.HOLDOUT) {
                batch.add(new Event.Consumed(id));
            }
        }
    }

    private static void requireFrozen(Inventory inventory, Books books, List<Item> due) {
        Optional<String> frozen = inventory.frozen(books);
        if (frozen.isPresent()
                && due.stream().anyMatch(item -> !item.evaluator().equals(frozen.get()))) {
            throw StudyException.config("the evaluator has changed since the holdouts began, on "
                    + frozen.get().substring(0, 12)
                    + "\n  fix: put it back as it was, or name each holdout that led to the change with --consumed ID");
        }
    }
}
