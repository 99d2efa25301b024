package dev.study.evaluator.internal.run;

import dev.study.core.StudyException;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.SecretRedactor;
import dev.study.core.internal.storage.ResultFolder;
import dev.study.evaluator.Budget;
import dev.study.evaluator.Decision;
import dev.study.evaluator.Decision.Assessment;
import dev.study.evaluator.Decision.Diagnostic;
import dev.study.evaluator.internal.admission.JudgeAnswers;
import dev.study.evaluator.internal.admission.RequestedEvidence;
import dev.study.evaluator.internal.agent.AgentSettings;
import dev.study.evaluator.internal.delivery.DeliverySnapshot;
import dev.study.evaluator.internal.delivery.HiddenPaths;
import dev.study.evaluator.internal.manifest.CheckStep;
import dev.study.evaluator.internal.manifest.EvaluationManifest;
import dev.study.evaluator.internal.observe.DeliveryObserver;
import dev.study.evaluator.internal.observe.EvaluationClock;
import dev.study.evaluator.internal.observe.ObservedFact;
import dev.study.evaluator.internal.request.ObservationRefusedException;
import dev.study.evaluator.internal.request.ObservationRequest;
import dev.study.evaluator.internal.rules.EvaluationEnding;
import dev.study.evaluator.internal.rules.RecordedFact;
import dev.study.evaluator.internal.rules.RequirementsDocument;
import dev.study.evaluator.internal.store.DecisionInputs;
import dev.study.evaluator.internal.store.EvaluationArchiveWriter;
import dev.study.evaluator.internal.store.EvaluationWriter;
import dev.study.evaluator.internal.store.StoredEvaluation;
import dev.study.evaluator.internal.turn.EnclosingStudyBudget;
import dev.study.evaluator.internal.turn.EvaluationUsage;
import dev.study.evaluator.internal.turn.TurnInvoker;
import dev.study.evaluator.internal.turn.TurnSequence;
import dev.study.models.internal.provider.ModelProvider;
import dev.study.process.internal.ScratchFolder;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Runs one evaluation, from the frozen copy of the delivery to the sealed record. */
public final class EvaluationRunner {
    /**
     * @param out a new folder for the record
     * @param rehearsal whether only transport and isolation are tried
     * @param environment Study's own
     * @param identity the digest of the evaluator's code
     * @param ceiling lowers the manifest's budget
     * @param hidden what else no sandbox may show
     */
    public record Options(
            Path out,
            @Nullable Path retainTo,
            boolean rehearsal,
            Map<String, String> environment,
            String identity,
            BooleanSupplier stopped,
            Budget ceiling,
            EnclosingStudyBudget studyBudget,
            AgentSettings.CustomAgents own,
            HiddenPaths hidden) {
        boolean inStudy() {
            return !studyBudget.equals(EnclosingStudyBudget.NONE);
        }
    }

    private final EvaluationManifest manifest;
    private final DeliverySnapshot original;
    private final Options options;
    private final EvaluationClock clock;
    private final List<Assessment> leaves = new ArrayList<>();
    private final List<Diagnostic> diagnostics = new ArrayList<>();
    private final SecretRedactor secrets;
    private final SecretRedactor providerKeys;
    private final AgentSettings agents;
    private final EvaluationUsage usage;
    private @Nullable TurnSequence turns;
    private int actions;

    private EvaluationRunner(EvaluationManifest manifest, DeliverySnapshot original, Options options) {
        this.manifest = manifest;
        this.original = original;
        this.options = options;
        secrets = manifest.secrets();
        providerKeys = secrets.newPart();
        // Read anew, since providers hold the state of one run.
        agents = AgentSettings.read(manifest.root(), options.environment(), providerKeys, options.own());
        if (!options.rehearsal()) {
            agents.runners().forEach(runner -> runner.providers().forEach(ModelProvider::requireUsable));
        }
        Budget budget = manifest.budget().within(options.ceiling());
        usage = new EvaluationUsage(budget, options.studyBudget());
        clock = new EvaluationClock(
                Math.min(budget.duration(), options.studyBudget().left().duration()), options.stopped());
        clock.allowHoldsWithin(Math.min(
                options.ceiling().duration(), options.studyBudget().left().duration()));
    }

    /** Throws only when the folders are refused, or the record cannot be written. Any other failure is in the decision. */
    public static StoredEvaluation run(EvaluationManifest manifest, DeliverySnapshot artifact, Options options) {
        try {
            OutputFolderCheck.requireNew(artifact.root(), options.out(), options.retainTo());
            return new EvaluationRunner(manifest, artifact, options).run();
        } catch (IOException | UncheckedIOException e) {
            throw StudyException.custody("cannot write the evaluation's record: " + Text.reason(e));
        }
    }

    private StoredEvaluation run() throws IOException {
        try (ScratchFolder scratch = ScratchFolder.create();
                var writer = new EvaluationWriter(options.out(), secrets, clock::elapsed)) {
            Decision.Identities identities = declare(writer);
            noteHowItWasTaken();
            Optional<DeliverySnapshot> frozen = freeze(scratch.work());
            EvaluationEnding ending =
                    frozen.map(artifact -> judge(artifact, writer)).orElse(EvaluationEnding.BROKEN);
            // Files cannot be read or synced by a thread whose interrupt is set.
            boolean interrupted = Thread.interrupted() || clock.interrupted();
            try {
                StoredEvaluation stored = conclude(unchanged() ? ending : EvaluationEnding.BROKEN, identities, writer);
                if (options.retainTo() != null && frozen.isPresent()) {
                    EvaluationArchiveWriter.write(stored, frozen.get(), writer.secrets(), options.retainTo());
                }
                return stored;
            } finally {
                if (interrupted) {
                    Thread.currentThread().interrupt();
                }
            }
        }
    }

    /** What is judged, and against what, is on the disk before anything runs. */
    private Decision.Identities declare(EvaluationWriter writer) throws IOException {
        Map<String, String> targets = new LinkedHashMap<>();
        for (RequirementsDocument target : manifest.targets()) {
            targets.put(target.id(), target.digest());
            writer.writeText(target.path(), target.text());
        }
        var identities = new Decision.Identities(
                original.digest(),
                manifest.digest(),
                targets,
                DecisionInputs.identity(options.identity(), agents.definition()));
        writer.writeJson("declaration.json", manifest.stored());
        record Inventory(int format, Collection<DeliverySnapshot.Member> members, List<String> leftOut) {}
        writer.write(
                StoredEvaluation.INVENTORY,
                secrets.json(new Inventory(ResultFolder.FORMAT, original.members(), original.leftOut())));
        writer.append(
                "start",
                Json.object()
                        .put("created", Instant.now().toString())
                        .set("identities", Json.of(identities))
                        .put(
                                "manifestFolder",
                                OutputFolderCheck.wayFrom(
                                        options.out(), manifest.root().origin().folder()))
                        .put("artifactFolder", OutputFolderCheck.wayFrom(options.out(), original.root())));
        return identities;
    }

    private void noteHowItWasTaken() {
        if (!original.leftOut().isEmpty()) {
            diagnostics.add(new Diagnostic(
                    "left-out",
                    "left out of the delivery: " + Text.shorten(String.join(", ", original.leftOut()), 1000)));
        }
        for (String path : manifest.requirementsIn(original.root())) {
            diagnostics.add(new Diagnostic(
                    "target-inside",
                    "the target " + Text.quote(path) + " lay inside the delivery, whose author may have changed it"));
        }
    }

    private Optional<DeliverySnapshot> freeze(Path folder) {
        try {
            return Optional.of(original.freeze(folder));
        } catch (IOException e) {
            diagnostics.add(new Diagnostic("infrastructure", "the delivery could not be copied: " + Text.reason(e)));
            return Optional.empty();
        }
    }

    private EvaluationEnding judge(DeliverySnapshot artifact, EvaluationWriter writer) {
        try (var invoker = new TurnInvoker(writer, providerKeys, clock, usage, hidden().and(original.root()))) {
            EvaluationEnding ending = observe(artifact, writer, invoker);
            if (turns != null && ending == EvaluationEnding.COMPLETED) {
                turns.repairAndCounterReview();
            }
            return ending;
        } catch (ObservationRefusedException refusal) {
            diagnostics.add(new Diagnostic(refusal.code().toString(), refusal.getMessage()));
            return switch (refusal.code()) {
                case OUT_OF_TIME -> EvaluationEnding.OUT_OF_TIME;
                case STOPPED -> EvaluationEnding.STOPPED;
                default -> EvaluationEnding.BROKEN;
            };
        } catch (StudyException e) {
            diagnostics.add(new Diagnostic("infrastructure", e.getMessage()));
            return EvaluationEnding.BROKEN;
        }
    }

    private HiddenPaths hidden() {
        return options.hidden().and(manifest.file(), options.out());
    }

    private EvaluationEnding observe(DeliverySnapshot artifact, EvaluationWriter writer, TurnInvoker invoker)
            throws ObservationRefusedException {
        var observer = new DeliveryObserver(
                artifact,
                manifest.targets(),
                manifest.execution(),
                manifest.credentialFields(),
                hidden(),
                options.environment(),
                writer,
                clock);
        try (observer) {
            observer.preflight(manifest.requests());
            invoker.preflight(agents);
            // A study would pay for it at every trial.
            if (!options.rehearsal() && !options.inStudy()) {
                invoker.tryModels(agents);
            }
            observer.prepare();
            boolean deployed = deploy(observer);
            if (options.rehearsal()) {
                diagnostics.add(
                        new Diagnostic("no-model", "only transport and isolation were tried, and nothing was judged"));
                return deployed ? EvaluationEnding.REHEARSED : EvaluationEnding.COMPLETED;
            }
            check(observer, writer);
            turns = new TurnSequence(
                    agents,
                    invoker,
                    clock,
                    usage,
                    observer,
                    writer,
                    review(writer, List.of(), EvaluationEnding.COMPLETED).evaluationState(writer.root()),
                    diagnostics);
            int declared = writer.facts().size();
            EvaluationEnding ending = turns.collectAndReview();
            noteFirstVoid(writer.facts().stream().skip(declared).toList());
            return ending;
        } finally {
            actions = observer.actions();
        }
    }

    /** Runs the standing probes, the processes first so that they can build what the services run. Returns whether those started. */
    private boolean deploy(DeliveryObserver observer) throws ObservationRefusedException {
        probe(observer, request -> !needsServices(request));
        List<String> failures = observer.launch().stream()
                .flatMap(launch -> launch.unmet().stream())
                .toList();
        failures.forEach(why -> diagnostics.add(new Diagnostic("service-not-started", why)));
        probe(observer, EvaluationRunner::needsServices);
        return failures.isEmpty();
    }

    private static boolean needsServices(ObservationRequest probe) {
        return probe instanceof ObservationRequest.Browse
                || (probe instanceof ObservationRequest.Command command
                        && !command.links().isEmpty());
    }

    private void probe(DeliveryObserver observer, Predicate<ObservationRequest> wanted)
            throws ObservationRefusedException {
        for (ObservationRequest request :
                manifest.probes().stream().filter(wanted).toList()) {
            try {
                // A build that the sandbox could not run would otherwise fail every check that needs it.
                ObservedFact seen = observer.observe(request);
                seen.requireNothingMissing(true);
                noteFirstVoid(List.of(seen.fact()));
            } catch (ObservationRefusedException refusal) {
                if (!DeclaredCheckRunner.recoverable(refusal)) {
                    throw refusal;
                }
                diagnostics.add(new Diagnostic(refusal.code().toString(), refusal.getMessage()));
            }
        }
    }

    /** For facts that no check's reason tells of. */
    private void noteFirstVoid(List<RecordedFact> facts) {
        facts.stream()
                .flatMap(fact -> fact.whyVoid().stream())
                .findFirst()
                .ifPresent(why -> diagnostics.add(new Diagnostic("void", why)));
    }

    private void check(DeliveryObserver observer, EvaluationWriter writer) throws ObservationRefusedException {
        var checks = new DeclaredCheckRunner(observer, writer);
        Set<String> applicable = manifest.graph().applicable();
        for (Map.Entry<String, List<CheckStep>> check : manifest.checks().entrySet()) {
            if (applicable.contains(check.getKey())) {
                Assessment leaf = checks.run(check.getKey(), check.getValue());
                writer.append("check", leaf);
                leaves.add(leaf);
            }
        }
        if (!leaves.isEmpty() && agents.collector() != null) {
            // The collector must not be logged in by the last check.
            observer.startAfresh();
        }
    }

    private boolean unchanged() {
        Optional<String> change;
        try {
            change = original.changed().map(Text::quote);
        } catch (IOException e) {
            change = Optional.of(Text.line(Text.reason(e)));
        }
        change.ifPresent(what -> diagnostics.add(
                new Diagnostic("artifact-changed", "the delivery changed while it was being judged: " + what)));
        return change.isEmpty();
    }

    private StoredEvaluation conclude(EvaluationEnding ending, Decision.Identities identities, EvaluationWriter writer)
            throws IOException {
        return review(writer, turns == null ? List.of() : turns.needs(), ending)
                .conclude(writer, identities, usage.cost(actions, clock.elapsed()));
    }

    /** As it is stored, so that agents see no secret and a replay admits just what this run did. */
    private DecisionInputs review(EvaluationWriter writer, List<RequestedEvidence> needs, EvaluationEnding ending) {
        var review = new DecisionInputs(
                ResultFolder.FORMAT,
                manifest.targets().stream().map(DecisionInputs.Source::of).toList(),
                manifest.graph().obligations(),
                manifest.complete(),
                manifest.groups(),
                leaves,
                writer.facts(),
                needs,
                turns == null ? Json.array() : turns.plan(),
                agents.definition(),
                turns == null ? JudgeAnswers.NONE : turns.answers(),
                ending,
                diagnostics);
        return Json.MAPPER.treeToValue(writer.redacted(review), DecisionInputs.class);
    }
}
