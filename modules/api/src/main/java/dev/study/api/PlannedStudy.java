package dev.study.api;

import static java.util.Objects.requireNonNull;

import dev.study.core.Control;
import dev.study.core.StudyException;
import dev.study.core.internal.dataset.ScenarioCheck;
import dev.study.core.internal.dataset.ScenarioFile;
import dev.study.core.internal.dataset.ScenarioReader;
import dev.study.core.internal.driver.StudyDeclaration;
import dev.study.core.internal.io.SecretRedactor;
import dev.study.core.internal.plan.CapacityRunCheck;
import dev.study.core.internal.plan.ConcurrencyGroup;
import dev.study.core.internal.plan.FallbackProviderAddresses;
import dev.study.core.internal.plan.ProfileOverlay;
import dev.study.core.internal.plan.ScenarioSecretCheck;
import dev.study.core.internal.plan.StudyArms;
import dev.study.core.internal.plan.StudyPlan;
import dev.study.core.internal.plan.StudyPlanner;
import dev.study.core.internal.plan.UntilReader;
import dev.study.core.internal.plan.UnusedKeysCheck;
import dev.study.core.internal.series.EarlierResults;
import dev.study.core.internal.series.ReplaySource;
import dev.study.core.internal.series.ResultLifecycle;
import dev.study.core.internal.series.TrialExecutor;
import dev.study.core.internal.storage.ResultFolder;
import dev.study.core.meter.Limits;
import dev.study.core.result.Manifest;
import dev.study.core.result.Result;
import dev.study.core.result.Stages;
import dev.study.core.result.Until;
import dev.study.drivers.internal.closure.CodeCapturer;
import dev.study.drivers.internal.closure.OriginalStudyLocator;
import dev.study.drivers.internal.worker.AdapterValidation;
import dev.study.evaluator.internal.assertion.EvaluateAssertionBudget;
import dev.study.grading.Grading;
import dev.study.grading.internal.Rubric;
import dev.study.grading.internal.StudySecretCheck;
import dev.study.grading.internal.UntilCheck;
import dev.study.grading.internal.assertion.AdapterAssertion;
import dev.study.grading.internal.assertion.GraderKindRegistry;
import dev.study.grading.internal.judge.RubricModels;
import dev.study.spi.Node;
import dev.study.spi.ReferencedFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A study that has been read and checked, with the temporary files and open results that running it needs. */
final class PlannedStudy implements AutoCloseable {
    private final StudySettings settings;
    private final StudyPlan plan;

    /** Null for a resume, whose result holds it already. */
    private final @Nullable Rubric rubric;

    /** Null without {@code until}. */
    private final @Nullable LookGrader looks;

    private final List<Result> opened = new ArrayList<>();

    private PlannedStudy(StudySettings settings, StudyPlan plan, @Nullable Rubric rubric, @Nullable LookGrader looks) {
        this.looks = looks;
        this.settings = settings;
        this.plan = plan;
        this.rubric = rubric;
    }

    static PlannedStudy of(StudySettings settings) {
        return settings.closure == null
                ? of(settings, settings.read())
                : FrozenStudies.plan(settings, settings.closure);
    }

    static PlannedStudy of(StudySettings settings, Node written) {
        StudyArms arms = StudyArms.of(written, settings.selection);
        Node study = arms.study();
        UnusedKeysCheck.refuse(arms.known());
        Optional<String> profile = ProfileOverlay.chosen(study, settings.profile);
        var declaration =
                new StudyDeclaration(ProfileOverlay.apply(study, profile), settings.environment, new SecretRedactor());
        try {
            var wiring = new ModuleWiring(declaration, settings.inProcess);
            var validation = new AdapterValidation(wiring.adapters);
            var adapters = ModuleWiring.grading(
                    declaration.root().json(), () -> wiring.adapters, declaration.secrets(), validation::assertion);
            ReferencedFiles.Read<Rubric> read =
                    rubric(declaration, arms.known().get("arms"), adapters, settings.inProcess);
            declaration.hideFromArms(read.files());
            Rubric rubric = read.value();
            StudySecretCheck.refuse(arms.known(), declaration, rubric);
            Until until = UntilReader.read(declaration.root(), settings.until);
            if (until != null) {
                UntilCheck.check(until, declaration.root(), rubric);
            }
            StudyPlanner.Stopping stopping = until == null ? null : new StudyPlanner.Stopping(until, rubric.digest());
            boolean offline = settings.replay != null && settings.replay.offline();
            new RubricModels(rubric).check(declaration, settings.judged && !offline);
            StudyPlanner.ScenarioSource scenarios = checks -> ScenarioReader.read(
                    declaration.root(),
                    declaration.environment(),
                    Stream.concat(checks.stream(), Stream.of(rubric, validation, new ScenarioSecretCheck(declaration)))
                            .toList(),
                    settings.limit);
            var choices = new StudyPlanner.Choices(
                    profile.orElse(null),
                    settings.concurrency,
                    settings.limit,
                    ModuleWiring.instrument(),
                    settings.selection,
                    arms.levels(),
                    stopping);
            return new PlannedStudy(
                    settings,
                    plan(declaration, wiring, scenarios, choices),
                    rubric,
                    until == null ? null : new LookGrader(settings));
        } catch (RuntimeException refused) {
            throw refused instanceof StudyException known
                    ? new StudyException(known.code(), declaration.secrets().redact(known.getMessage()), null)
                    : refused;
        }
    }

    private static StudyPlan plan(
            StudyDeclaration study,
            ModuleWiring wiring,
            StudyPlanner.ScenarioSource scenarios,
            StudyPlanner.Choices choices) {
        return StudyPlanner.plan(study, wiring.drivers, wiring.user, new CodeCapturer(study)::of, scenarios, choices);
    }

    /** The rubric, and the files that grading by it reads. Its gates may name {@code arms}, or any if that is empty. */
    private static ReferencedFiles.Read<Rubric> rubric(
            StudyDeclaration declaration, Node arms, AdapterAssertion.Context adapters, InProcessCode inProcess) {
        GraderKindRegistry kinds = ModuleWiring.assertions(
                declaration.environment(),
                declaration.folder(),
                adapters,
                declaration.root().json().path("arms"),
                EvaluateAssertionBudget.planned(declaration.root()),
                inProcess);
        return declaration
                .root()
                .origin()
                .referencedFiles()
                .read(() -> Rubric.read(declaration.root().with("arms", arms), kinds));
    }

    /** Plans an interrupted result again from its stored inputs, so that later edits to the study file cannot enter it. */
    static PlannedStudy again(Result earlier, Map<String, String> environment, Control control) {
        Until until = earlier.manifest().definition().until();
        if (until == null) {
            return again(earlier, environment, control, null, null);
        }
        var looks = new LookGrader(earlier, environment, control);
        try {
            return again(
                    earlier,
                    environment,
                    control,
                    new StudyPlanner.Stopping(until, looks.rubric(earlier).digest()),
                    looks);
        } catch (RuntimeException refused) {
            looks.close();
            throw refused;
        }
    }

    private static PlannedStudy again(
            Result earlier,
            Map<String, String> environment,
            Control control,
            StudyPlanner.@Nullable Stopping stopping,
            @Nullable LookGrader looks) {
        Manifest.Definition was = earlier.manifest().definition();
        Path inputs = new ResultFolder(earlier.path()).inputs();
        var declaration =
                new StudyDeclaration(OriginalStudyLocator.declared(earlier), environment, new SecretRedactor());
        var choices = new StudyPlanner.Choices(
                was.profile(),
                was.concurrency() == ConcurrencyGroup.AUTOMATIC ? null : was.concurrency(),
                was.limit(),
                ModuleWiring.instrument(),
                was.selection(),
                was.arms().stream().collect(Collectors.toMap(Manifest.Arm::name, Manifest.Arm::levels)),
                stopping);

        var settings = new StudySettings(inputs.resolve(ResultFolder.DECLARATION));
        settings.control = control;
        settings.reuse = earlier.place("reuse").filter(Files::exists).orElse(null);
        var wiring = new ModuleWiring(declaration, InProcessCode.NONE);
        wiring.providers.recall(earlier);
        List<ScenarioCheck> graders = new ArrayList<>();
        if (was.arms().stream().anyMatch(arm -> arm.driver().has("sandbox"))) {
            ReferencedFiles.Read<Rubric> read = rubric(
                    declaration,
                    declaration.root().mappingOf(Map.of()),
                    ModuleWiring.grading(
                            declaration.root().json(),
                            () -> wiring.adapters,
                            declaration.secrets(),
                            (node, value) -> {}),
                    InProcessCode.NONE);
            declaration.hideFromArms(read.files());
            // A row may name a manifest of its own, and that more files.
            graders.add(read.value());
        }
        StudyPlanner.ScenarioSource scenarios = checks -> Optional.of(ScenarioFile.checked(
                inputs.resolve(ResultFolder.SCENARIOS),
                Stream.concat(checks.stream(), graders.stream()).toList()));
        Manifest.Replay replay = earlier.manifest().replay();
        if (replay != null) {
            settings.replay = new StudySettings.Replayed(
                    earlier.place("replay").orElseThrow(), replay.prefix(), replay.offline());
        }
        return new PlannedStudy(settings, plan(declaration, wiring, scenarios, choices), null, looks);
    }

    StudyPlan plan() {
        return plan;
    }

    Rubric rubric() {
        return requireNonNull(rubric);
    }

    /** After how many scenarios each look is taken. Null without {@code until}. */
    @Nullable
    List<Integer> looks() {
        if (looks == null) {
            return null;
        }
        Stages stages = Stages.of(plan.definition(), plan.scenarios()::get);
        return IntStream.range(0, stages.looks()).mapToObj(stages::scenarios).toList();
    }

    /** Grades the result that it executed with what its looks have graded already, if it took any. */
    Optional<Grading> gradeAfterLooks(Result result) {
        return looks == null || result.stages().taken().isEmpty() ? Optional.empty() : Optional.of(looks.grade(result));
    }

    /** Null when no judge would be asked. */
    @Nullable
    Limits worstCaseOfJudges() {
        return new RubricModels(rubric()).worstCase(plan).orElse(null);
    }

    Path execute() {
        if (settings.expected != null && !settings.expected.strip().equalsIgnoreCase(plan.fingerprint())) {
            throw StudyException.config("the fingerprint is " + plan.fingerprint() + ", not the expected "
                    + settings.expected + ". Nothing was run");
        }
        Rubric declared = rubric();
        if (settings.baseline != null) {
            settings.baseline.check(declared.gates(), declared.ids(), plan.definition(), plan.scenarios()::get);
        }
        Path qualification = plan.qualification();
        Manifest.Link qualified = qualification == null ? null : CapacityRunCheck.verify(plan, open(qualification));
        TrialExecutor.Factory executors = settings.cluster == null
                ? TrialExecutor.LOCAL
                : new ClusterStudies(settings.cluster).executorFactory(settings);
        return ResultLifecycle.execute(
                plan, declared.stored(), settings.place, sources(qualified), settings.control, executors, looks);
    }

    void resume(Result earlier, TrialExecutor.Factory executors) {
        FallbackProviderAddresses.moved(plan, earlier).ifPresent(why -> {
            throw StudyException.config(earlier.path() + " cannot be resumed: " + why
                    + "\n  fix: set that address again, or seal it as it is with study resume --close");
        });
        EarlierResults sources = sources(null);
        if (sources.replay() != null
                && !sources.replay().describe().equals(earlier.manifest().replay())) {
            throw StudyException.custody(
                    requireNonNull(settings.replay).result() + " is no longer the result that was being replayed");
        }
        ResultLifecycle.resume(plan, earlier, sources, settings.control, executors, looks);
    }

    private EarlierResults sources(Manifest.@Nullable Link qualification) {
        StudySettings.Replayed replay = settings.replay;
        return new EarlierResults(
                replay == null ? null : new ReplaySource(open(replay.result()), replay.prefix(), replay.offline()),
                settings.reuse == null ? null : open(settings.reuse),
                qualification);
    }

    private Result open(Path path) {
        Result result = Result.open(Results.locate(path.toString(), Path.of("")));
        opened.add(result);
        return result;
    }

    @Override
    public void close() {
        opened.forEach(Result::close);
        if (looks != null) {
            looks.close();
        }
        plan.scenarios().close();
    }
}
