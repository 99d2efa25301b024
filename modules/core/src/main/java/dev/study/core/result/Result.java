package dev.study.core.result;

import static java.util.Objects.requireNonNull;

import dev.study.core.Attempt;
import dev.study.core.Evidence;
import dev.study.core.Exchange;
import dev.study.core.Goal;
import dev.study.core.Observation;
import dev.study.core.Scenario;
import dev.study.core.Schedule;
import dev.study.core.StudyException;
import dev.study.core.TrialId;
import dev.study.core.internal.dataset.ScenarioFile;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.storage.ChecksumFile;
import dev.study.core.internal.storage.ExchangeReader;
import dev.study.core.internal.storage.JournalReader;
import dev.study.core.internal.storage.ResultFolder;
import dev.study.core.internal.storage.ResultSeal;
import dev.study.core.internal.storage.StoredExchange;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;

/** A stored result, verified when it is opened and read one trial at a time. Any thread may read it. */
public final class Result implements AutoCloseable {
    private final ResultFolder folder;
    private final @Nullable String seal;
    private final Manifest manifest;
    private final Schedule schedule;
    private final ScenarioFile scenarios;
    private final JournalReader journal;
    private final @Nullable Path movedSource;
    private final Stages stages;
    private final List<TrialId> trials;
    private final boolean atLook;

    private Result(ResultFolder folder, @Nullable String seal) throws IOException {
        this.folder = folder;
        this.seal = seal;
        this.movedSource = null;
        this.manifest = manifest(folder.root());
        this.schedule = manifest.definition().schedule();
        this.journal = new JournalReader(folder, schedule);
        try {
            this.scenarios = new ScenarioFile(folder.inputs().resolve(ResultFolder.SCENARIOS));
        } catch (IOException | RuntimeException e) {
            journal.close();
            throw e;
        }
        try {
            this.stages = Stages.of(manifest.definition(), scenarios::get).after(journal.looks());
        } catch (RuntimeException e) {
            try (scenarios;
                    journal) {
                throw e;
            }
        }
        this.trials = stages.taken().isEmpty()
                ? schedule.trials()
                : schedule.trials().stream().filter(stages::needs).toList();
        this.atLook = false;
    }

    private Result(Result same, @Nullable Path source, boolean atLook) {
        this.folder = same.folder;
        this.stages = same.stages;
        this.atLook = atLook;
        this.seal = atLook ? Json.digest(List.of(same.id(), stages.taken().size())) : same.seal;
        this.trials = atLook ? same.trials.stream().filter(stages::reached).toList() : same.trials;
        this.manifest = same.manifest;
        this.schedule = same.schedule;
        this.journal = same.journal;
        this.scenarios = same.scenarios;
        this.movedSource = source;
    }

    /** Opens a sealed result. One that was interrupted, or is not as it was sealed, is refused. */
    public static Result open(Path path) {
        Result result = openAsItIs(path);
        if (!result.sealed()) {
            result.close();
        }
        result.requireSealed();
        return result;
    }

    /** Refuses a result that was interrupted. */
    public void requireSealed() {
        if (seal == null) {
            throw StudyException.custody(String.format(
                    Locale.ROOT,
                    "%s has no seal.json: it stopped after %,d of %s\n  fix: finish it with study resume, or seal it as it is with study resume --close",
                    path(),
                    finished(),
                    Text.count(trials.size(), "trial")));
        }
    }

    /** Opens a result that may be interrupted or still running. A seal is verified if there is one. */
    public static Result openAsItIs(Path path) {
        var folder = new ResultFolder(path);
        try {
            boolean sealed = ResultSeal.exists(folder);
            if (!sealed) {
                ChecksumFile.files(path, Set.of("local")); // refuses links
            }
            var result = new Result(folder, sealed ? ResultSeal.verify(folder) : null);
            if (sealed && result.finished() < result.trials.size()) {
                result.close();
                throw StudyException.custody(folder.journal() + " lacks the attempts of some scheduled trials");
            }
            return result;
        } catch (IOException | JacksonException | IllegalArgumentException e) {
            throw StudyException.custody("cannot read " + path + ": " + Text.reason(e));
        }
    }

    /** A result's manifest, without verifying anything. */
    public static Manifest manifest(Path path) {
        Path file = new ResultFolder(path).manifest();
        try {
            byte[] bytes = Files.readAllBytes(file);
            ResultSeal.requireKnownFormat(file, Json.parse(bytes));
            return Json.MAPPER.readValue(bytes, Manifest.class);
        } catch (IOException | JacksonException e) {
            throw StudyException.custody("cannot read " + file + ": " + Text.reason(e));
        }
    }

    public Path path() {
        return folder.root();
    }

    public String id() {
        return manifest.id();
    }

    public boolean sealed() {
        return seal != null;
    }

    /** The seal's id. Only a sealed result has one. */
    public String seal() {
        requireSealed();
        return requireNonNull(seal);
    }

    public Manifest manifest() {
        return manifest;
    }

    /** The folder that the declaration lay in, which its paths are relative to. */
    public Path source() {
        return movedSource != null ? movedSource : place("source").orElse(path());
    }

    /** This result, with its declaration's folder now at {@code source}. Closing either closes both. */
    public Result withSource(Path source) {
        return new Result(this, source, atLook);
    }

    /**
     * The trials that the next look sees, as a sealed result, so that they are graded as the whole will be. Its seal and
     * its gradings are provisional. Closing either closes both.
     */
    public Result atNextLook() {
        return new Result(this, movedSource, true);
    }

    /** Whether this is what {@link #atNextLook()} gives. */
    public boolean provisional() {
        return atLook;
    }

    /** The folder of its gradings, which need not exist. */
    public Path gradings() {
        return (atLook ? scratch() : path()).resolve("gradings");
    }

    /** Where its looks lie, and what they found. */
    public Stages stages() {
        return stages;
    }

    /** A folder that the manifest's {@code host} names, relative to this result. */
    public Optional<Path> place(String name) {
        try {
            Path root = path().toRealPath();
            return manifest.host()
                    .path(name)
                    .stringValueOpt()
                    .map(relative -> root.resolve(relative).normalize());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Whether exchanges were recorded. */
    public boolean recorded() {
        return manifest.definition().record();
    }

    /** The scheduled trials, in order, without those that a look made needless. */
    public List<TrialId> trials() {
        return trials;
    }

    public boolean scheduled(TrialId trial) {
        return schedule.indexOf(trial) >= 0;
    }

    /** How many trials have their attempt. In a sealed result, all do. */
    public int finished() {
        return stages.taken().isEmpty() && !atLook
                ? journal.finished()
                : (int) trials.stream().filter(journal::finished).count();
    }

    /** The milliseconds that the series has run, without idle time before a resume. */
    public long elapsed() {
        return journal.elapsed();
    }

    public Scenario scenario(TrialId trial) {
        return scenarios.get(requireScheduled(trial));
    }

    /** A trial's attempt alone, once it has one. */
    public Optional<Attempt> attempt(TrialId trial) {
        return journal.attempt(requireScheduled(trial));
    }

    /** A finished trial. */
    public TrialRecord trial(TrialId id) {
        Scenario scenario = scenario(id);
        History history = history(id);
        return trial(id, scenario, history.attempt(), history.evidence(), history.distinctCalls());
    }

    /**
     * Gives {@code reader} a summary of every trial, in the order of the schedule. A trial's evidence and calls are read
     * when they are first used, which must be before this result is closed.
     */
    public <T> void summarise(Function<TrialRecord, T> summary, Consumer<T> reader) {
        Scenario scenario = null;
        int read = -1;
        for (TrialId id : trials) {
            // A scenario's arms follow one another.
            int row = schedule.indexOf(id) / schedule.arms();
            if (scenario == null || row != read) {
                scenario = scenarios.get(id);
                read = row;
            }
            Attempt attempt = journal.attempt(id).orElse(null);
            var history = new DeferredHistory(() -> History.of(journal, id, attempt));
            reader.accept(summary.apply(trial(id, scenario, attempt, history.evidence(), history.calls())));
        }
    }

    private TrialRecord trial(
            TrialId id, Scenario scenario, @Nullable Attempt attempt, List<Evidence> evidence, List<Call> calls) {
        if (attempt == null) {
            throw StudyException.evidence(
                    stages.needs(id)
                            ? id + " has no attempt yet: " + path() + " was interrupted"
                            : id + " was not needed: its arm had stopped");
        }
        if (!attempt.trial().equals(id) || !sameGoals(attempt.observations(), scenario.goals())) {
            throw StudyException.custody(folder.journal() + ": the attempt of " + id + " is not of that trial's goals");
        }
        String arm = manifest.definition().arms().get(id.arm() - 1).name();
        return new TrialRecord(
                id, arm, attempt.met(scenario), attempt, evidence, calls, () -> exchanges(id, journal.starts(id)));
    }

    private static boolean sameGoals(List<Observation> observed, List<Goal> asked) {
        boolean same = observed.size() >= asked.size()
                && observed.stream().skip(asked.size()).allMatch(goal -> goal.input() != null);
        for (int i = 0; same && i < asked.size(); i++) {
            same = Objects.equals(observed.get(i).goal(), asked.get(i).id());
        }
        return same;
    }

    public History history(TrialId trial) {
        return History.of(journal, trial, attempt(trial).orElse(null));
    }

    /** The exchanges of one start of a trial, in the order they were asked. */
    public List<Exchange> exchanges(TrialId trial, int start) {
        return ExchangeReader.read(journal.exchanges(requireScheduled(trial)).stream()
                .filter(row -> row.start() == start)
                .map(row -> journal.content(row, StoredExchange.class))
                .toList());
    }

    /** The exchanges that checked pins and unloaded models around one start of a trial. They are not the arm's. */
    public List<Exchange> metadata(TrialId trial, int start) {
        return journal.metadata(requireScheduled(trial)).stream()
                .filter(row -> row.start() == start)
                .map(row -> journal.content(row, Exchange.class))
                .toList();
    }

    /** The file that holds a kept file's bytes. */
    public Path blob(String digest) {
        return folder.blob(digest);
    }

    /** A folder inside the result for unfinished work. It is never verified. */
    public Path scratch() {
        try {
            return folder.local();
        } catch (IOException e) {
            throw StudyException.custody("cannot write to " + path() + ": " + Text.reason(e));
        }
    }

    private TrialId requireScheduled(TrialId trial) {
        if (!scheduled(trial)) {
            throw StudyException.config("%s has no trial %s; its ids run from r1-s1-a1 to %s"
                    .formatted(
                            path(), trial, new TrialId(schedule.repetitions(), schedule.scenarios(), schedule.arms())));
        }
        return trial;
    }

    @Override
    public void close() {
        try (scenarios) {
            journal.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
