package dev.study.api;

import static java.util.Objects.requireNonNull;

import dev.study.core.Control;
import dev.study.core.StudyException;
import dev.study.core.internal.custody.ResultFolder;
import dev.study.core.internal.dataset.ScenarioCheck;
import dev.study.core.internal.dataset.ScenarioReader;
import dev.study.core.internal.dataset.Scenarios;
import dev.study.core.internal.driver.Declaration;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.Secrets;
import dev.study.core.internal.plan.Bundle;
import dev.study.core.internal.plan.Fallbacks;
import dev.study.core.internal.plan.Plan;
import dev.study.core.internal.plan.Planner;
import dev.study.core.internal.plan.Profiles;
import dev.study.core.internal.plan.Qualification;
import dev.study.core.internal.series.Crew;
import dev.study.core.internal.series.Replay;
import dev.study.core.internal.series.Runs;
import dev.study.core.internal.series.Sources;
import dev.study.core.internal.tree.Documents;
import dev.study.core.internal.tree.Needs;
import dev.study.core.internal.tree.Node;
import dev.study.core.internal.tree.Origin;
import dev.study.core.internal.tree.Problems;
import dev.study.core.meter.Limits;
import dev.study.core.result.Manifest;
import dev.study.core.result.Result;
import dev.study.drivers.internal.capture.Layout;
import dev.study.drivers.internal.capture.Roots;
import dev.study.drivers.internal.worker.Validation;
import dev.study.grading.internal.Rubric;
import dev.study.grading.internal.assertion.Kinds;
import dev.study.grading.internal.judge.Panel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A study that has been read and checked, with the temporary files and open results that running it needs. */
final class Planned implements AutoCloseable {
    private final Settings settings;
    private final Plan plan;

    /** Null for a resume, whose result holds it already. */
    private final @Nullable Rubric rubric;

    private final List<Result> opened = new ArrayList<>();

    private Planned(Settings settings, Plan plan, @Nullable Rubric rubric) {
        this.settings = settings;
        this.plan = plan;
        this.rubric = rubric;
    }

    static Planned of(Settings settings) {
        return settings.closure == null
                ? of(settings, StudyFiles.read(settings))
                : Closures.plan(settings, settings.closure);
    }

    static Planned of(Settings settings, Node study) {
        Optional<String> profile = Profiles.chosen(study, settings.profile);
        var declaration = new Declaration(Profiles.apply(study, profile), settings.environment, new Secrets());
        try {
            var wiring = new Wiring(declaration, settings.inProcess);
            var validation = new Validation(wiring.adapters);
            var adapters = new AdapterAssertion.Context(
                    declaration.root().json(), () -> wiring.adapters, declaration.secrets(), validation::assertion);
            Needs.Read<Rubric> read = rubric(declaration, adapters);
            hideFromArms(declaration, read.files());
            Rubric rubric = read.value();
            SecretsInStudy.refuse(study, declaration, rubric);
            if (Panel.declaredIn(rubric.keys())) {
                var panel = new Panel(rubric.keys(), declaration);
                boolean offline = settings.replay != null && settings.replay.offline();
                if (settings.judged
                        && !offline
                        && rubric.asksLabellers()
                        && declaration.problems().isEmpty()) {
                    panel.requireUsable();
                }
            }
            Planner.ScenarioSource scenarios = checks -> ScenarioReader.read(
                    declaration.root(),
                    Stream.concat(checks.stream(), Stream.of(rubric, validation, new KeysInScenarios(declaration)))
                            .toList(),
                    settings.limit);
            var choices = new Planner.Choices(
                    profile.orElse(null), settings.concurrency, settings.limit, Wiring.instrument());
            return new Planned(
                    settings,
                    Planner.plan(declaration, wiring.drivers, new Roots(declaration)::of, scenarios, choices),
                    rubric);
        } catch (RuntimeException refused) {
            throw refused instanceof StudyException known
                    ? new StudyException(known.code(), declaration.secrets().redact(known.getMessage()), null)
                    : refused;
        }
    }

    /** The rubric, and the files that grading by it reads. */
    private static Needs.Read<Rubric> rubric(Declaration declaration, AdapterAssertion.Context adapters) {
        Kinds kinds = Wiring.assertions(
                declaration.environment(),
                declaration.folder(),
                adapters,
                declaration.root().json().path("arms"),
                AgentSpending.planned(declaration.root()));
        return declaration.root().origin().needs().read(() -> Rubric.read(declaration.root(), kinds));
    }

    /** The study's own files go with the graders', since they hold its criteria and scenarios. */
    private static void hideFromArms(Declaration declaration, List<Needs.Need> ofGraders) {
        Needs needs = declaration.root().origin().needs();
        Stream<Needs.Need> own =
                needs.declarations().keySet().stream().sorted().map(file -> new Needs.Need(file, null));
        List<Needs.Need> named =
                ofGraders.stream().filter(file -> file.by() != null).toList();
        needs.exposure().hide(named, declaration.root());
        needs.exposure().hide(own.toList(), declaration.root());
    }

    /** Plans an interrupted result again from its stored inputs, so that later edits to the study file cannot enter it. */
    static Planned again(Result earlier, Map<String, String> environment, Control control) {
        Manifest.Definition was = earlier.manifest().definition();
        Path inputs = new ResultFolder(earlier.path()).inputs();
        var declaration = new Declaration(declared(earlier), environment, new Secrets());
        var choices = new Planner.Choices(was.profile(), was.concurrency(), was.limit(), Wiring.instrument());

        var settings = new Settings(inputs.resolve(ResultFolder.DECLARATION));
        settings.control = control;
        settings.reuse = earlier.place("reuse").filter(Files::exists).orElse(null);
        var wiring = new Wiring(declaration, Map.of());
        wiring.providers.recall(earlier);
        List<ScenarioCheck> graders = new ArrayList<>();
        if (was.arms().stream().anyMatch(arm -> arm.driver().has("sandbox"))) {
            Needs.Read<Rubric> read = rubric(
                    declaration,
                    new AdapterAssertion.Context(
                            declaration.root().json(),
                            () -> wiring.adapters,
                            declaration.secrets(),
                            (node, value) -> {}));
            hideFromArms(declaration, read.files());
            // A row may name a manifest of its own, and that more files.
            graders.add(read.value());
        }
        Planner.ScenarioSource scenarios = checks -> Optional.of(Scenarios.checked(
                inputs.resolve(ResultFolder.SCENARIOS),
                Stream.concat(checks.stream(), graders.stream()).toList()));
        Manifest.Replay replay = earlier.manifest().replay();
        if (replay != null) {
            settings.replay =
                    new Settings.Replayed(earlier.place("replay").orElseThrow(), replay.prefix(), replay.offline());
        }
        return new Planned(
                settings,
                Planner.plan(declaration, wiring.drivers, new Roots(declaration)::of, scenarios, choices),
                null);
    }

    /** A result's declaration as it was stored. */
    static Node stored(Result result) {
        Path stored = new ResultFolder(result.path()).inputs().resolve(ResultFolder.DECLARATION);
        return Documents.stored(stored, new Origin(stored.toString(), result.source(), new Problems()));
    }

    /** A result's declaration in a form from which its arms can be started. */
    static Node declared(Result earlier) {
        Manifest.Definition was = earlier.manifest().definition();
        Node study = stored(earlier);
        Path file = earlier.source().resolve(Path.of(was.study()).getFileName());
        study.origin().needs().declares(file, study.json());
        Optional<Layout> closure = Closures.behind(earlier);
        if (closure.isPresent()) {
            study = Profiles.apply(Closures.read(closure.get(), was.profile()), Optional.ofNullable(was.profile()));
        } else if (study.has(Bundle.DRIVER) || Json.string(study.json()).contains(Secrets.MASK)) {
            // A key that was typed into a study is not stored, and a bundle's paths are relative to several files.
            if (!Files.exists(file)) {
                throw StudyException.config(
                        file + " does not exist, and its keys or paths are needed to start its arms or judges"
                                + "\n  fix: put it back"
                                + (earlier.sealed() ? "" : ", or seal the result as it is with study resume --close"));
            }
            study = Profiles.apply(StudyFiles.read(file, was.profile()), Optional.ofNullable(was.profile()));
        }
        return study;
    }

    Plan plan() {
        return plan;
    }

    Rubric rubric() {
        return requireNonNull(rubric);
    }

    /** Null when no judge would be asked. */
    @Nullable
    Limits worstCaseOfJudges() {
        Rubric declared = rubric();
        return Panel.declaredIn(declared.keys()) && declared.asksLabellers()
                ? new Panel(declared.keys(), plan.declaration()).worstCase(declared.mostItems(plan.definition()))
                : null;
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
        Manifest.Link qualified = qualification == null ? null : Qualification.verify(plan, open(qualification));
        Crew.Maker crew = settings.cluster == null ? Crew.LOCAL : settings.cluster.crew(settings);
        return Runs.execute(plan, declared.stored(), settings.place, sources(qualified), settings.control, crew);
    }

    void resume(Result earlier, Crew.Maker crew) {
        Fallbacks.moved(plan, earlier).ifPresent(why -> {
            throw StudyException.config(earlier.path() + " cannot be resumed: " + why
                    + "\n  fix: set that address again, or seal it as it is with study resume --close");
        });
        Sources sources = sources(null);
        if (sources.replay() != null
                && !sources.replay().describe().equals(earlier.manifest().replay())) {
            throw StudyException.custody(
                    requireNonNull(settings.replay).result() + " is no longer the result that was being replayed");
        }
        Runs.resume(plan, earlier, sources, settings.control, crew);
    }

    private Sources sources(Manifest.@Nullable Link qualification) {
        Settings.Replayed replay = settings.replay;
        return new Sources(
                replay == null ? null : new Replay(open(replay.result()), replay.prefix(), replay.offline()),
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
        plan.scenarios().close();
    }
}
