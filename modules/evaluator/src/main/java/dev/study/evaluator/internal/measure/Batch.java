package dev.study.evaluator.internal.measure;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.study.core.Control;
import dev.study.core.StudyException;
import dev.study.core.internal.custody.ResultFolder;
import dev.study.core.internal.custody.Seal;
import dev.study.core.internal.io.Disk;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.Text;
import dev.study.evaluator.Budget;
import dev.study.evaluator.Decision;
import dev.study.evaluator.internal.agent.Agents;
import dev.study.evaluator.internal.delivery.Artifact;
import dev.study.evaluator.internal.delivery.Hidden;
import dev.study.evaluator.internal.manifest.Manifest;
import dev.study.evaluator.internal.run.Evaluator;
import dev.study.evaluator.internal.store.Stored;
import dev.study.evaluator.internal.turn.Sponsor;
import dev.study.models.internal.provider.Provider;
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

/** Runs evaluations one after another, under the budget of a folder's books. */
public final class Batch implements Closeable {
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
            Event.@Nullable Grown growth,
            Map<String, String> environment,
            String instrument,
            List<Path> hidden,
            Control control,
            Consumer<Run> listener) {}

    /** Why a command ended. */
    public enum Stop {
        DONE,
        BUDGET,
        INFRASTRUCTURE,
        INTERRUPTED
    }

    private final Options options;
    private final Logbook logbook;
    private final Map<String, Item> items;

    private Batch(Options options, Logbook logbook, Map<String, Item> items) {
        this.options = options;
        this.logbook = logbook;
        this.items = items;
    }

    /** Begins a folder, or takes one up where it was left. */
    static Batch open(Options options, Setup setup, Event.Opened plan, Map<String, Item> items) throws IOException {
        Path out = real(options.out());
        if (items.values().stream().anyMatch(item -> out.startsWith(item.delivery()))) {
            throw StudyException.config(
                    options.out() + " lies inside a delivery, which is never changed\n  fix: name a folder outside it");
        }
        if (!Files.exists(out.resolve(Logbook.FILE)) && (options.recheck() || options.growth() != null)) {
            throw StudyException.config(options.out() + " holds no " + plan.kind()
                    + " yet, so there is nothing to recheck or to add to\n  fix: run it once without those options");
        }
        var batch = new Batch(options, Logbook.open(options.out(), plan), items);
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

    private void requireSame(Event.Opened plan, Setup setup) {
        Event.Opened opened = books().opened();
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
                + books().opened().kind() + " began\n  fix: put it back as it was, or name a new folder");
    }

    /** An evaluation that was under way when Study died is never run again in that round. */
    private void recover() throws IOException {
        Optional<Run> run = books().unfinished();
        if (run.isPresent()) {
            Path record = options.out().resolve(run.get().path());
            end(
                    run.get().number(),
                    Seal.exists(new ResultFolder(record)) ? outcome(Stored.open(record)) : Outcome.LOST);
        }
    }

    Books books() {
        return logbook.books();
    }

    void add(Event event) throws IOException {
        logbook.add(event);
    }

    /** Refuses what the options ask for, if the budget has had its one increase. */
    void requireGrowable() {
        if (options.growth() != null && books().growth().isPresent()) {
            throw StudyException.config("the budget grows only once, and has grown by "
                    + Text.count(books().growth().get().invocations(), "invocation")
                    + "\n  fix: leave out --additional-invocations, to go on with the " + books().left() + " left");
        }
    }

    /** @param secret what else no sandbox may show */
    Stop run(List<Books.Job> jobs, List<Path> secret) throws IOException {
        requireGrowable();
        if (options.growth() != null) {
            add(options.growth());
        }
        List<Path> hidden = Stream.of(List.of(options.file(), options.out()), options.hidden(), secret)
                .flatMap(List::stream)
                .toList();
        int faults = 0;
        for (Books.Job job : jobs) {
            Item item = requireNonNull(items.get(job.item()));
            if (options.control().draining()) {
                return Stop.INTERRUPTED;
            }
            if (faults == MOST_FAULTS) {
                return Stop.INFRASTRUCTURE;
            }
            // With less than its whole allowance it would be another evaluator, and a weaker one.
            if (item.reserved() > books().left()) {
                return Stop.BUDGET;
            }
            Outcome outcome = evaluate(item, job.round(), hidden);
            faults = outcome.failureClass() == Decision.FailureClass.INFRASTRUCTURE ? faults + 1 : 0;
        }
        return options.control().cancelled() ? Stop.INTERRUPTED : Stop.DONE;
    }

    private Outcome evaluate(Item item, int round, List<Path> hidden) throws IOException {
        Manifest manifest = Manifest.read(item.file(), item.root(), options.environment());
        Optional<Artifact> artifact = manifest.artifact(null);
        item.root().origin().problems().throwIfAny();
        Agents agents = Item.agents(manifest, options.environment());
        // A missing key is refused here, where nothing has been reserved yet.
        agents.players().forEach(player -> player.providers().forEach(Provider::requireUsable));
        Item now = Item.of(item.id(), manifest, artifact.orElseThrow(), agents, options.instrument());
        if (!now.content().equals(item.content())) {
            throw changed(item.id());
        }
        if (!now.evaluator().equals(item.evaluator())) {
            throw StudyException.config(
                    "the evaluator changed while it was being measured\n  fix: run the command again");
        }
        int number = books().nextNumber();
        add(new Event.Started(number, item.id(), round, item.evaluator(), item.reserved()));
        Outcome outcome = outcome(Evaluator.run(
                manifest,
                artifact.get(),
                new Evaluator.Options(
                        options.out().resolve(Run.pathOf(number)),
                        null,
                        false,
                        options.environment(),
                        options.instrument(),
                        options.control()::cancelled,
                        Budget.UNLIMITED,
                        Sponsor.NONE,
                        Agents.Own.NONE,
                        new Hidden(hidden, null))));
        end(number, outcome);
        return outcome;
    }

    private static Outcome outcome(Stored stored) {
        return Outcome.of(stored.decision(), stored.seal());
    }

    private void end(int number, Outcome outcome) throws IOException {
        String item = books().unfinished().orElseThrow().item();
        add(new Event.Ended(number, outcome));
        options.listener().accept(books().latest(item).orElseThrow());
    }

    /** Replaces {@code report.json}, which holds nothing that the books do not give. */
    <T> T publish(T report) throws IOException {
        Disk.publish(
                options.out().resolve("report.json"),
                Json.pretty(report).getBytes(UTF_8),
                new ResultFolder(options.out()).local());
        return report;
    }

    @Override
    public void close() throws IOException {
        logbook.close();
    }
}
