package dev.study.evaluator.internal.measure;

import static java.util.Objects.requireNonNull;

import dev.study.core.internal.io.Json;
import dev.study.core.internal.tree.Node;
import dev.study.core.internal.tree.Problems;
import dev.study.process.internal.Scratch;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

/** Runs an evaluator over samples whose gold it cannot see. */
public final class Calibrator {
    /** @param waiting the samples that the command was to run, and did not */
    public record State(SampleSet set, Books books, Batch.Stop stop, List<String> waiting) {}

    private Calibrator() {}

    public static <T> T run(Batch.Options options, Function<State, T> report) throws IOException {
        var setup = new Setup(options, "samples", "only");
        Problems problems = setup.root().origin().problems();
        Node own = setup.root().get("samples");
        Node agents = setup.root().get("agents");
        if (!own.present() && agents.present() && !(agents.has("collector") && agents.has("judge"))) {
            agents.problem(
                    "the shipped samples need both a collector and a judge",
                    "name both; they may be the same model or command");
        }
        try (Scratch scratch = Scratch.create()) {
            Node document = own.present()
                    ? Setup.document(own).orElseThrow(problems::refusal)
                    : ShippedSet.unpack(scratch.work(), problems);
            Map<String, Item> items = new LinkedHashMap<>();
            SampleSet set = SampleSet.read(document, setup, items);
            int invocations = setup.invocations(items.values());
            problems.throwIfAny();
            Map<String, String> digests = new LinkedHashMap<>();
            items.forEach((id, item) -> {
                Gold gold = gold(set, id);
                digests.put(id, Json.digest(List.of(item.content(), gold.whole(), new TreeMap<>(gold.leaves()))));
            });
            try (Batch batch =
                    Batch.open(options, setup, new Event.Opened("calibration", invocations, digests), items)) {
                Books books = batch.books();
                List<String> ids = List.copyOf(items.keySet());
                List<Books.Job> jobs = options.recheck()
                        ? books.recheck(ids, run -> !gold(set, run.item()).metBy(run.result()))
                        : books.firstPass(ids);
                Batch.Stop stop = batch.run(jobs, own.path().stream().toList());
                return batch.publish(report.apply(new State(set, books, stop, books.waiting(ids, jobs))));
            }
        }
    }

    private static Gold gold(SampleSet set, String id) {
        return requireNonNull(set.cases().get(id)).gold();
    }
}
