package dev.study.api;

import dev.study.adapter.StudyAdapter;
import dev.study.core.Control;
import dev.study.core.StudyException;
import dev.study.core.internal.io.DurableFiles;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.plan.ConcurrencyGroup;
import dev.study.core.internal.plan.CostForecast;
import dev.study.core.internal.plan.StudyPlan;
import dev.study.core.result.Manifest;
import dev.study.core.result.Result;
import dev.study.drivers.internal.worker.InProcessArm;
import dev.study.grading.internal.assertion.FunctionAssertion;
import dev.study.process.internal.ScratchFolder;
import dev.study.report.Baseline;
import dev.study.report.Report;
import dev.study.spi.TrialOutput;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A study to check or run. It is immutable: each setting gives a new one.
 *
 * <pre>{@code
 * Report report = Study.named("capitals")
 *         .dataset(Path.of("questions.csv"))
 *         .input("{{question}}")
 *         .arm("small", Map.of("model", "ollama/qwen3:1.7b"))
 *         .arm("large", Map.of("model", "openai/gpt-5"))
 *         .criterion("correct", Map.of("contains", "{{answer}}"))
 *         .run();
 * }</pre>
 *
 * <p>Whatever a study file can say, code can say in maps, lists, text and numbers. Code may also add to a file's study.
 *
 * <p>Every method throws {@link StudyException} with a message for the user when it refuses.
 */
public final class Study {
    private final StudySettings settings;

    private Study(StudySettings settings) {
        this.settings = settings;
    }

    /** The study in a YAML or JSON file, in the {@code study.yaml} of a folder, or of that name in a bundle. */
    public static Study from(Path file) {
        return new Study(new StudySettings(file));
    }

    /** The study that {@link #freeze} wrote to a folder. It is refused if anything there was added, removed or changed. */
    public static Study fromClosure(Path folder) {
        return frozen(new StudySettings.InClosure(folder, null));
    }

    /** As {@link #fromClosure(Path)}, and refused unless the study has this name. */
    public static Study fromClosure(Path folder, String name) {
        return frozen(new StudySettings.InClosure(folder, name));
    }

    private static Study frozen(StudySettings.InClosure closure) {
        return new Study(new StudySettings(null)).with(changed -> changed.closure = closure);
    }

    /** An empty study, to be declared in code. Its paths are relative to the working folder. */
    public static Study named(String name) {
        return new Study(new StudySettings(null)).set("name", name);
    }

    /** Sets any key of a study file, such as {@code set("bounds", Map.of("series", Map.of("usd", 5)))}. */
    public Study set(String key, Object value) {
        return with(changed -> changed.declared.set(key, Json.declared(value)));
    }

    /** Takes the scenarios from a CSV, TSV, JSON or JSON Lines file, one a row. */
    public Study dataset(Path file) {
        return set("dataset", file.toAbsolutePath().toString());
    }

    /** Takes the scenarios from maps or records, one a row. */
    public Study rows(Iterable<?> rows) {
        try {
            Path file = rowsFile();
            try (Writer out = Files.newBufferedWriter(file)) {
                for (Object row : rows) {
                    out.append(Json.string(Json.declared(row))).append('\n');
                }
            }
            return dataset(file);
        } catch (IOException e) {
            throw StudyException.fault("cannot write the rows: " + Text.reason(e));
        }
    }

    /** A scratch folder is removed even after {@code kill -9}, but it needs Unix. */
    private static Path rowsFile() throws IOException {
        if (DurableFiles.isPosix(Path.of(""))) {
            return ScratchFolder.folder().resolve("rows.jsonl");
        }
        Path file = Files.createTempFile("study-rows-", ".jsonl");
        file.toFile().deleteOnExit();
        return file;
    }

    /** The template of each scenario's one goal, such as {@code "{{question}}"}. */
    public Study input(String template) {
        return set("input", template);
    }

    /** Adds an arm as a study file would declare it. The first is the baseline. */
    public Study arm(String name, Map<String, ?> driver) {
        if (settings.declared.path("arms").has(name)) {
            throw StudyException.config("duplicate arm " + Text.quote(name));
        }
        return with(changed -> changed.declared.withObjectProperty("arms").set(name, Json.declared(driver)));
    }

    /**
     * Adds an arm that is a function in this JVM, such as {@code arm("shout", text -> text.toUpperCase())}.
     *
     * <p>It runs on a thread of its own, which at a deadline is interrupted and then abandoned. The fingerprint binds the
     * jar or folder that its class came from. That cannot show all that it does, so its trials are never reused.
     */
    public Study arm(String name, Answerer function) {
        StudyAdapter adapter =
                (goal, trial) -> function.answer(Json.text(Json.of(goal).path("input")));
        return arm(name, new InProcessArm(InProcessArm.Form.FUNCTION, function.getClass(), () -> adapter));
    }

    /**
     * Adds an arm that gets a new adapter for each trial, such as {@code arm("notes", Notes::new)}. It runs as
     * {@link #arm(String, Answerer)} does, and {@link #run()} has it grade what the criteria send it.
     */
    public Study arm(String name, Supplier<? extends StudyAdapter> adapters) {
        return arm(name, new InProcessArm(InProcessArm.Form.SUPPLIER, adapters.getClass(), adapters::get));
    }

    /**
     * As {@link #arm(String, Supplier)}, with one adapter for all trials, which must clear its state in {@code open}.
     * Trials then run one at a time, unless the study sets its concurrency.
     */
    public Study arm(String name, StudyAdapter adapter) {
        return arm(name, new InProcessArm(InProcessArm.Form.INSTANCE, adapter.getClass(), () -> adapter));
    }

    private Study arm(String name, InProcessArm code) {
        return arm(name, Map.of(InProcessArm.KEY, code.form().toString()))
                .with(changed -> changed.inProcess = settings.inProcess.withArm(name, code));
    }

    /** Adds a criterion that applies to every scenario. */
    public Study criterion(String id, Map<String, ?> assertion) {
        return with(changed -> changed.declared
                .withArrayProperty("criteria")
                .addObject()
                .put("id", id)
                .set("assertion", Json.declared(assertion)));
    }

    /**
     * Adds a criterion that is a function in this JVM, such as {@code criterion("short", out -> out.text().length() < 80)}.
     *
     * <p>Several threads call it at once, and what it throws makes the verdict {@code unknown}. Only {@link #run()} and
     * {@link #audit} can grade by it.
     */
    public Study criterion(String id, Predicate<TrialOutput> holds) {
        return criterion(id, Map.of(FunctionAssertion.KEY, "function"))
                .with(changed -> changed.inProcess = settings.inProcess.withCriterion(id, holds));
    }

    /** Applies one of the study's profiles, in place of {@code local}. */
    public Study profile(String name) {
        return with(changed -> changed.profile = name);
    }

    /** How many trials run at once, in place of what the study says. */
    public Study concurrency(int trials) {
        return with(changed -> changed.concurrency = trials);
    }

    /** Runs a seeded sample of so many scenarios. */
    public Study limit(int scenarios) {
        if (scenarios < 1) {
            throw StudyException.config("--limit must be 1 or more");
        }
        return with(changed -> changed.limit = scenarios);
    }

    /**
     * Stops early by the rule {@code decided}, {@code best} or {@code gates}, in place of the study's own. {@code none} runs
     * every trial.
     */
    public Study until(String rule) {
        return with(changed -> changed.until = rule);
    }

    /** Stops early, and calls two arms equivalent once their interval lies within the margin. */
    public Study until(String rule, double margin) {
        return set("until", Map.of("rule", rule, "margin", margin)).until(rule);
    }

    /** Runs the study's one model arm with each of these models, in place of its own. */
    public Study models(String... models) {
        return select(List.of(models), settings.selection == null ? List.of() : settings.selection.arms());
    }

    /** Runs only these arms. The name of an arm with a matrix stands for all its combinations. */
    public Study onlyArms(String... names) {
        return select(settings.selection == null ? List.of() : settings.selection.models(), List.of(names));
    }

    private Study select(List<String> models, List<String> arms) {
        return with(changed -> changed.selection = models.isEmpty() && arms.isEmpty()
                ? null
                : new Manifest.Selection(models.stream().distinct().toList(), arms));
    }

    /** Refuses to run unless the study has this fingerprint. */
    public Study expected(String fingerprint) {
        return with(changed -> changed.expected = fingerprint);
    }

    /** Where keys and addresses are looked up, in place of this process's environment. */
    public Study environment(Map<String, String> variables) {
        return with(changed -> changed.environment = Map.copyOf(variables));
    }

    /** The result's own folder, which must not exist. */
    public Study out(Path folder) {
        return with(changed -> changed.place = id -> folder);
    }

    /** The folder in which the result gets one named by its id, in place of {@code study-results}. */
    public Study under(Path folder) {
        return with(changed -> changed.place = folder::resolve);
    }

    /** Copies from an earlier result the trials that would be the same, and runs only the others. */
    public Study reuse(Path result) {
        return with(changed -> changed.reuse = result);
    }

    /** Answers every request from a result's recording, and opens no connection. */
    public Study replay(Path result) {
        return replay(result, Map.of(), true);
    }

    /** Replays a result. Unless {@code offline}, each trial in {@code prefix} goes live after so many exchanges. */
    public Study replay(Path result, Map<String, Integer> prefix, boolean offline) {
        return with(changed -> changed.replay = new StudySettings.Replayed(result, new TreeMap<>(prefix), offline));
    }

    /** The stored result whose arms gates name as {@code baseline/ARM}. One that will not do refuses the run. */
    public Study baseline(Baseline stored) {
        return with(changed -> changed.baseline = stored);
    }

    /** Runs the trials on a cluster's workers, and grades there too if the rubric runs programs. */
    public Study on(Cluster cluster) {
        return with(changed -> changed.cluster = cluster);
    }

    /** Lets the caller watch the run and stop it. */
    public Study control(Control control) {
        return with(changed -> changed.control = control);
    }

    /** Says that the result will be judged, so that judges who cannot be called refuse the run before it spends. */
    public Study toBeJudged() {
        return with(changed -> changed.judged = true);
    }

    /** Finds every mistake, and says what running would commit to. It runs nothing under study and calls no provider. */
    public Checked check() {
        try (PlannedStudy planned = PlannedStudy.of(settings)) {
            StudyPlan plan = planned.plan();
            CostForecast.requireRoom(plan);
            return new Checked(
                    plan.definition().name(),
                    plan.fingerprint(),
                    plan.schedule().size(),
                    ConcurrencyGroup.mostAtOnce(plan),
                    plan.bounds().nested(),
                    CostForecast.likelyUsd(plan),
                    plan.worstCase(),
                    planned.worstCaseOfJudges(),
                    plan.identity(),
                    plan.skipped(),
                    planned.looks());
        }
    }

    /**
     * Copies the study, with its data, rubric, captured files and Study's own jars, into a folder that must not exist.
     * The copy has the same fingerprint, and keeps the profile, limit, models and arms that were chosen.
     */
    public Frozen freeze(Path folder) {
        return FrozenStudies.freeze(settings, folder);
    }

    /** Runs the trials and seals the result. One that its {@link Control} stopped comes back unsealed. */
    public Result execute() {
        try (PlannedStudy planned = PlannedStudy.of(settings)) {
            return Result.openAsItIs(planned.execute());
        }
    }

    /**
     * Executes, grades by the study's own rubric, has its judges label what it asks them, and reports. A shortfall, such
     * as judges who cannot start, leaves judgments unknown and is logged as a warning.
     */
    public Report run() {
        try (Run run =
                run(why -> System.getLogger(Study.class.getName()).log(System.Logger.Level.WARNING, Wording.of(why)))) {
            return run.requireReport();
        }
    }

    /** As {@link #run()}, for a caller who follows the stages or acts on shortfalls. A run that is stopped comes back too. */
    public Run run(Run.Listener listener) {
        return new RunPipeline(settings, listener).run();
    }

    /**
     * Runs a do-nothing arm and {@code reference} in place of the study's arms, each at least twice, to find tasks that
     * cannot tell them apart. No judge is asked.
     *
     * @param reference an arm of the study that should pass every task, or null for none
     */
    public Audit audit(@Nullable String reference) {
        return AuditRunner.run(settings, reference);
    }

    private Study with(Consumer<StudySettings> change) {
        StudySettings changed = settings.copy();
        change.accept(changed);
        return new Study(changed);
    }
}
