package dev.study.evaluator.internal.run;

import dev.study.core.StudyException;
import dev.study.core.internal.custody.ResultFolder;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.Secrets;
import dev.study.core.internal.io.Text;
import dev.study.evaluator.Budget;
import dev.study.evaluator.Decision;
import dev.study.evaluator.Decision.Assessment;
import dev.study.evaluator.Decision.Diagnostic;
import dev.study.evaluator.internal.admission.Answers;
import dev.study.evaluator.internal.admission.Need;
import dev.study.evaluator.internal.agent.Agents;
import dev.study.evaluator.internal.delivery.Artifact;
import dev.study.evaluator.internal.delivery.Hidden;
import dev.study.evaluator.internal.manifest.Manifest;
import dev.study.evaluator.internal.manifest.Step;
import dev.study.evaluator.internal.observe.Clock;
import dev.study.evaluator.internal.observe.Observed;
import dev.study.evaluator.internal.observe.Observer;
import dev.study.evaluator.internal.request.Refusal;
import dev.study.evaluator.internal.request.Request;
import dev.study.evaluator.internal.rules.Ending;
import dev.study.evaluator.internal.rules.Target;
import dev.study.evaluator.internal.store.Ledger;
import dev.study.evaluator.internal.store.Retention;
import dev.study.evaluator.internal.store.Review;
import dev.study.evaluator.internal.store.Stored;
import dev.study.evaluator.internal.turn.Hearing;
import dev.study.evaluator.internal.turn.Invoker;
import dev.study.evaluator.internal.turn.Sponsor;
import dev.study.evaluator.internal.turn.Tally;
import dev.study.models.internal.provider.Provider;
import dev.study.process.internal.Scratch;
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

/** One evaluation, from the frozen delivery to the sealed record. */
public final class Evaluator {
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
            Sponsor sponsor,
            Agents.Own own,
            Hidden hidden) {}

    private final Manifest manifest;
    private final Artifact original;
    private final Options options;
    private final Clock clock;
    private final List<Assessment> leaves = new ArrayList<>();
    private final List<Diagnostic> diagnostics = new ArrayList<>();
    private final Secrets secrets;
    private final Agents agents;
    private final Tally tally;
    private @Nullable Hearing hearing;
    private int actions;

    private Evaluator(Manifest manifest, Artifact original, Options options) {
        this.manifest = manifest;
        this.original = original;
        this.options = options;
        secrets = manifest.secrets();
        // Read anew, since providers hold the state of one run.
        agents = Agents.read(manifest.root(), options.environment(), secrets, options.own());
        if (!options.rehearsal()) {
            agents.players().forEach(player -> player.providers().forEach(Provider::requireUsable));
        }
        Budget budget = manifest.budget().within(options.ceiling());
        tally = new Tally(budget, options.sponsor());
        clock = new Clock(Math.min(budget.duration(), options.sponsor().left().duration()), options.stopped());
    }

    /** Throws only when the folders are refused, or the record cannot be written. Any other failure is in the decision. */
    public static Stored run(Manifest manifest, Artifact artifact, Options options) {
        try {
            Destinations.requireNew(artifact.root(), options.out(), options.retainTo());
            return new Evaluator(manifest, artifact, options).run();
        } catch (IOException | UncheckedIOException e) {
            throw StudyException.custody("cannot write the evaluation's record: " + Text.reason(e));
        }
    }

    private Stored run() throws IOException {
        try (Scratch scratch = Scratch.create();
                var ledger = new Ledger(options.out(), secrets, clock::elapsed)) {
            Decision.Identities identities = declare(ledger);
            Optional<Artifact> frozen = freeze(scratch.work());
            Ending ending = frozen.map(artifact -> judge(artifact, ledger)).orElse(Ending.BROKEN);
            // Files cannot be read or synced by a thread whose interrupt is set.
            boolean interrupted = Thread.interrupted() || clock.interrupted();
            try {
                Stored stored = conclude(unchanged() ? ending : Ending.BROKEN, identities, ledger);
                if (options.retainTo() != null && frozen.isPresent()) {
                    Retention.write(stored, frozen.get(), ledger.secrets(), options.retainTo());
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
    private Decision.Identities declare(Ledger ledger) {
        Map<String, String> targets = new LinkedHashMap<>();
        for (Target target : manifest.targets()) {
            targets.put(target.id(), target.digest());
            ledger.writeText(target.path(), target.text());
        }
        var identities = new Decision.Identities(
                original.digest(),
                manifest.digest(),
                targets,
                Review.identity(options.identity(), agents.definition()));
        ledger.writeJson("declaration.json", manifest.stored());
        record Inventory(int format, Collection<Artifact.Member> members) {}
        ledger.write(Stored.INVENTORY, secrets.json(new Inventory(ResultFolder.FORMAT, original.members())));
        ledger.append(
                "start", Json.object().put("created", Instant.now().toString()).set("identities", Json.of(identities)));
        return identities;
    }

    private Optional<Artifact> freeze(Path folder) {
        try {
            return Optional.of(original.freeze(folder));
        } catch (IOException e) {
            diagnostics.add(new Diagnostic("infrastructure", "the delivery could not be copied: " + Text.reason(e)));
            return Optional.empty();
        }
    }

    private Ending judge(Artifact artifact, Ledger ledger) {
        try (var invoker = new Invoker(ledger, clock, tally, hidden().and(original.root()))) {
            Ending ending = observe(artifact, ledger, invoker);
            if (hearing != null && ending == Ending.COMPLETED) {
                hearing.afterwards();
            }
            return ending;
        } catch (Refusal refusal) {
            diagnostics.add(new Diagnostic(refusal.code().toString(), refusal.getMessage()));
            return switch (refusal.code()) {
                case OUT_OF_TIME -> Ending.OUT_OF_TIME;
                case STOPPED -> Ending.STOPPED;
                default -> Ending.BROKEN;
            };
        } catch (StudyException e) {
            diagnostics.add(new Diagnostic("infrastructure", e.getMessage()));
            return Ending.BROKEN;
        }
    }

    private Hidden hidden() {
        return options.hidden().and(manifest.file(), options.out());
    }

    private Ending observe(Artifact artifact, Ledger ledger, Invoker invoker) throws Refusal {
        var observer = new Observer(
                artifact, manifest.targets(), manifest.rig(), hidden(), options.environment(), ledger, clock);
        try (observer) {
            observer.preflight(manifest.requests());
            invoker.preflight(agents);
            boolean deployed = prepare(observer);
            if (options.rehearsal()) {
                diagnostics.add(
                        new Diagnostic("no-model", "only transport and isolation were tried, and nothing was judged"));
                return deployed ? Ending.REHEARSED : Ending.COMPLETED;
            }
            check(observer, ledger);
            hearing = new Hearing(
                    agents,
                    invoker,
                    clock,
                    tally,
                    observer,
                    ledger,
                    review(ledger, List.of(), Ending.COMPLETED).docket(ledger.root()),
                    diagnostics);
            return hearing.whileLive();
        } finally {
            actions = observer.actions();
        }
    }

    /** Runs the standing probes, the processes first so that they can build what the services run. Returns whether those started. */
    private boolean prepare(Observer observer) throws Refusal {
        probe(observer, request -> !(request instanceof Request.Browse));
        List<String> failures = observer.launch().stream()
                .flatMap(launch -> launch.unmet().stream())
                .toList();
        failures.forEach(why -> diagnostics.add(new Diagnostic("service-not-started", why)));
        probe(observer, Request.Browse.class::isInstance);
        return failures.isEmpty();
    }

    private void probe(Observer observer, Predicate<Request> wanted) throws Refusal {
        for (Request request : manifest.probes().stream().filter(wanted).toList()) {
            try {
                Observed seen = observer.observe(request);
                // A build that the rig could not run would otherwise fail every check that needs it.
                observer.requireLibraries(request, seen);
                if (seen.missingTool().isPresent()) {
                    throw Refusal.missingTool(seen.missingTool().get());
                }
                if (!seen.fact().voided().isEmpty()) {
                    diagnostics.add(new Diagnostic("void", Checks.voided(seen.fact())));
                }
            } catch (Refusal refusal) {
                if (!Checks.passing(refusal)) {
                    throw refusal;
                }
                diagnostics.add(new Diagnostic(refusal.code().toString(), refusal.getMessage()));
            }
        }
    }

    private void check(Observer observer, Ledger ledger) throws Refusal {
        var checks = new Checks(observer, ledger.secrets());
        Set<String> applicable = manifest.graph().applicable();
        for (Map.Entry<String, List<Step>> check : manifest.checks().entrySet()) {
            if (applicable.contains(check.getKey())) {
                Assessment leaf = checks.run(check.getKey(), check.getValue());
                ledger.append("check", leaf);
                leaves.add(leaf);
            }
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

    private Stored conclude(Ending ending, Decision.Identities identities, Ledger ledger) throws IOException {
        return review(ledger, hearing == null ? List.of() : hearing.needs(), ending)
                .conclude(ledger, identities, tally.cost(actions, clock.elapsed()));
    }

    /** As it is stored, so that agents see no secret and a replay admits just what this run did. */
    private Review review(Ledger ledger, List<Need> needs, Ending ending) {
        var review = new Review(
                ResultFolder.FORMAT,
                manifest.targets().stream().map(Review.Source::of).toList(),
                manifest.graph().obligations(),
                manifest.complete(),
                manifest.groups(),
                leaves,
                ledger.facts(),
                needs,
                hearing == null ? Json.array() : hearing.plan(),
                agents.definition(),
                hearing == null ? Answers.NONE : hearing.answers(),
                ending,
                diagnostics);
        return Json.MAPPER.treeToValue(ledger.redacted(review), Review.class);
    }
}
