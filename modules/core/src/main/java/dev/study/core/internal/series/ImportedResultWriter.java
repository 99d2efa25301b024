package dev.study.core.internal.series;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.study.core.Attempt;
import dev.study.core.Evidence;
import dev.study.core.Failure;
import dev.study.core.Goal;
import dev.study.core.Observation;
import dev.study.core.Product;
import dev.study.core.Role;
import dev.study.core.Schedule;
import dev.study.core.Spend;
import dev.study.core.StudyException;
import dev.study.core.TrialId;
import dev.study.core.internal.dataset.ScenarioFile;
import dev.study.core.internal.io.DurableFiles;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.SecretRedactor;
import dev.study.core.internal.io.Sha256;
import dev.study.core.internal.storage.Journal;
import dev.study.core.internal.storage.JournalRowType;
import dev.study.core.internal.storage.ResultFolder;
import dev.study.core.internal.storage.ResultSeal;
import dev.study.core.meter.Admission;
import dev.study.core.meter.Amount;
import dev.study.core.meter.Bounds;
import dev.study.core.meter.Limits;
import dev.study.core.meter.Settlement;
import dev.study.core.meter.Source;
import dev.study.core.meter.Usage;
import dev.study.core.result.Manifest;
import dev.study.spi.internal.Text;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Writes a result, with one arm, from trials that another tool ran. Trials are added in any order. Closing it before it
 * is sealed removes the result, since an import is done again and never resumed.
 */
public final class ImportedResultWriter implements Closeable {
    private static final String GOAL = "answer";

    /** A call to a model. {@code millis} is -1 when it was not timed. */
    public record ModelUse(Role role, Usage usage, double millis) {}

    /**
     * What the other tool kept of a trial.
     *
     * @param unmetered {@code calls} may not be all that it spent
     */
    public record ImportedTrial(
            @Nullable JsonNode output,
            @Nullable Failure failure,
            long millis,
            List<Map.Entry<String, JsonNode>> evidence,
            List<ModelUse> calls,
            boolean unmetered) {}

    private record Spooled(long offset, int length) {}

    private final ResultFolderCreator result;
    private final ResultFolder folder;
    private final Manifest.Arm arm;
    private final Journal journal;
    private final Path spoolFile;
    private final RandomAccessFile spool;
    private final Map<String, Integer> ordinals = new LinkedHashMap<>();
    private final Map<String, Spooled> described = new HashMap<>();
    private final Set<TrialId> added = new HashSet<>();
    private int repetitions;
    private boolean sealed;

    /** {@code place} gives the folder for an id. */
    public ImportedResultWriter(Function<String, Path> place, Manifest.Arm arm, int repetitions) throws IOException {
        this.result = new ResultFolderCreator(place);
        this.arm = arm;
        this.repetitions = repetitions;
        this.folder = result.create();
        this.journal = new Journal(folder, new SecretRedactor());
        this.spoolFile = folder.local().resolve("scenarios");
        this.spool = new RandomAccessFile(spoolFile.toFile(), "rw");
    }

    /** Schedules a scenario, if it is new, and gives its ordinal. */
    public int plan(String scenario) {
        ordinals.putIfAbsent(scenario, ordinals.size() + 1);
        if ((long) ordinals.size() * repetitions > Schedule.MAX_TRIALS) {
            throw StudyException.config("the log plans more than the limit of 1,000,000 trials");
        }
        return requireNonNull(ordinals.get(scenario));
    }

    public int scenarios() {
        return ordinals.size();
    }

    /** How many scheduled trials have not been added. */
    public int missing() {
        return ordinals.size() * repetitions - added.size();
    }

    /** The first repetition that is added gives its scenario's row, whose {@code input} is the goal's. */
    public void add(String scenario, int repetition, JsonNode row, ImportedTrial ran) throws IOException {
        repetitions = Math.max(repetitions, repetition);
        var trial = new TrialId(repetition, plan(scenario), 1);
        if (!added.add(trial)) {
            throw StudyException.config(
                    "the log holds repetition " + repetition + " of " + Text.quote(scenario) + " twice");
        }
        if (!described.containsKey(scenario)) {
            byte[] line = line(scenario, row);
            described.put(scenario, new Spooled(spool.getFilePointer(), line.length));
            spool.write(line);
        }
        journal.append(
                trial,
                1,
                JournalRowType.START,
                0,
                Json.object().put("arm", arm.name()).put("scenario", scenario));
        Spend spend = write(trial, ran.calls());
        for (Map.Entry<String, JsonNode> event : ran.evidence()) {
            journal.append(trial, 1, JournalRowType.EVIDENCE, 0, new Evidence(event.getKey(), GOAL, event.getValue()));
        }
        Failure failure = ran.failure();
        Product product = ran.output() == null ? null : new Product(ran.output(), failure != null);
        var goals = List.of(new Observation(GOAL, true, product, failure, spend, ran.millis()));
        var attempt =
                new Attempt(trial, true, goals, failure, ran.millis(), key(), List.of(), ran.unmetered(), false, null);
        journal.append(trial, 1, JournalRowType.ATTEMPT, 0, attempt);
    }

    /** Nothing was reserved for these calls, so each stands admitted at just what it used. */
    private Spend write(TrialId trial, List<ModelUse> calls) {
        Amount total = Amount.ZERO;
        int ticket = 0;
        for (ModelUse call : calls) {
            Usage usage = call.usage();
            var used = new Amount(
                    1, requireNonNullElse(usage.tokens(), 0L), 0, requireNonNullElse(usage.usd(), BigDecimal.ZERO));
            ticket++;
            var admission = new Admission(ticket, GOAL, call.role(), Source.LIVE, used, usage.usd() != null);
            journal.append(trial, 1, JournalRowType.ADMISSION, ticket, admission);
            journal.append(
                    trial,
                    1,
                    JournalRowType.SETTLEMENT,
                    ticket,
                    new Settlement(ticket, usage, used, null, call.millis()));
            total = total.plus(used);
        }
        long unknown =
                calls.stream().filter(call -> call.usage().tokens() == null).count();
        boolean priced = calls.stream().allMatch(call -> call.usage().usd() != null);
        return new Spend(calls.size(), total.tokens(), unknown, total.tokens(), 0, priced ? total.usd() : null);
    }

    /** No planned trial has this key, so no run reuses an imported one. */
    private String key() {
        return Json.digest(List.of("imported", result.id()));
    }

    private byte[] line(String scenario, JsonNode row) {
        List<Goal> goals = List.of(new Goal(GOAL, row.path("input")));
        return Json.bytes(new ScenarioFile.Line(plan(scenario), 1, scenario, null, goals, row));
    }

    /**
     * Stores every trial that was not added as unexecuted, and seals the result.
     *
     * @param unseen the row of a scenario of which no trial was added
     */
    public Path seal(String name, Manifest.Imported source, JsonNode rubric, JsonNode unseen, Failure notRun)
            throws IOException {
        var definition = new Manifest.Definition(
                name,
                null,
                null,
                "exploratory",
                source.file(),
                null,
                List.of(arm),
                ordinals.size(),
                repetitions,
                List.of(),
                "continue",
                1,
                false,
                null,
                null,
                null);
        var goals = List.of(Observation.unexecuted(GOAL, notRun));
        String key = key();
        for (TrialId trial : definition.schedule().trials()) {
            if (!added.contains(trial)) {
                var attempt = new Attempt(trial, false, goals, notRun, 0, key, List.of(), false, false, null);
                journal.append(trial, 0, JournalRowType.ATTEMPT, 0, attempt);
            }
        }
        journal.close();
        Path inputs = Files.createDirectory(folder.inputs());
        ObjectNode declaration = Json.object().put("name", name);
        declaration.putObject("arms").set(arm.name(), arm.driver());
        DurableFiles.write(
                inputs.resolve(ResultFolder.DECLARATION),
                Json.pretty(declaration).getBytes(UTF_8));
        DurableFiles.write(inputs.resolve("rubric.json"), Json.pretty(rubric).getBytes(UTF_8));
        Path scenarios = inputs.resolve(ResultFolder.SCENARIOS);
        writeScenarios(scenarios, unseen);
        DurableFiles.sync(inputs);
        Map<String, String> identity =
                new TreeMap<>(Map.of("agent", Json.digest(arm), "fixtures", Sha256.of(scenarios)));
        var none = new Limits(0, 0, 0, 0, null);
        var manifest = new Manifest(
                ResultFolder.FORMAT,
                result.id(),
                result.created().toString(),
                Json.digest(identity),
                definition,
                identity,
                new Bounds(none, none, none, none),
                null,
                null,
                Json.object(),
                source);
        DurableFiles.publish(folder.manifest(), Json.pretty(manifest).getBytes(UTF_8), folder.local());
        ResultSeal.write(folder);
        sealed = true;
        return folder.root();
    }

    private void writeScenarios(Path file, JsonNode unseen) throws IOException {
        try (var out = new BufferedOutputStream(Files.newOutputStream(file))) {
            for (String scenario : List.copyOf(ordinals.keySet())) {
                Spooled place = described.get(scenario);
                out.write(place == null ? line(scenario, unseen) : spooled(place));
                out.write('\n');
            }
        }
        DurableFiles.sync(file);
    }

    private byte[] spooled(Spooled place) throws IOException {
        byte[] line = new byte[place.length()];
        spool.seek(place.offset());
        spool.readFully(line);
        return line;
    }

    @Override
    public void close() throws IOException {
        spool.close();
        Files.delete(spoolFile);
        if (!sealed) {
            try {
                journal.close();
            } catch (IOException unwritten) {
                // Its rows are about to be removed.
            }
            DurableFiles.delete(folder.root());
        }
    }
}
