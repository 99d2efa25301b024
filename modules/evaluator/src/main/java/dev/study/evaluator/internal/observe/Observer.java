package dev.study.evaluator.internal.observe;

import static java.util.Objects.requireNonNull;

import dev.study.core.StudyException;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.Secrets;
import dev.study.core.internal.io.Text;
import dev.study.core.internal.tree.Documents;
import dev.study.core.internal.tree.Node;
import dev.study.core.internal.tree.Origin;
import dev.study.core.internal.tree.Problems;
import dev.study.evaluator.internal.delivery.Artifact;
import dev.study.evaluator.internal.delivery.Hidden;
import dev.study.evaluator.internal.request.Refusal;
import dev.study.evaluator.internal.request.Request;
import dev.study.evaluator.internal.request.Requests;
import dev.study.evaluator.internal.request.Sighting;
import dev.study.evaluator.internal.rules.Fact;
import dev.study.evaluator.internal.rules.Fact.Purpose;
import dev.study.evaluator.internal.rules.Target;
import dev.study.evaluator.internal.store.Ledger;
import dev.study.process.internal.sandbox.Preflight;
import dev.study.process.internal.services.Service;
import dev.study.process.internal.services.Topology;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The only way to look at a delivery: it takes a request, and gives a stored fact or a refusal. Any thread may call it,
 * and actions run one at a time. Closing stops the browser and the services.
 */
public final class Observer implements AutoCloseable {
    /** {@code answer} is a {@link Fact}, whose content stays on the disk, or a {@link Refusal}. */
    private record Asked(JsonNode request, Object answer) {}

    private final Artifact artifact;
    private final Map<String, Target> targets = new LinkedHashMap<>();
    private final Rig rig;
    private final Ledger ledger;
    private final Stage stage;
    private final Libraries libraries;
    private final Deployment deployment;
    private final HttpProbe http;
    private final BrowserProbe browser;
    private final Worker worker;
    private final Map<String, Asked> asked = new HashMap<>();
    private @Nullable String fence;
    private int actions;

    /**
     * @param artifact a frozen copy of the delivery
     * @param environment Study's own, where Chromium and Node are looked for
     */
    public Observer(
            Artifact artifact,
            List<Target> targets,
            Rig rig,
            Hidden hidden,
            Map<String, String> environment,
            Ledger ledger,
            Clock clock) {
        this.artifact = artifact;
        targets.forEach(target -> this.targets.put(target.id(), target));
        this.rig = rig;
        this.ledger = ledger;
        stage = new Stage(artifact, rig, hidden);
        libraries = new Libraries(stage.bare(), rig);
        deployment = new Deployment(stage, rig.services());
        http = new HttpProbe(deployment, rig.caps().outputBytes());
        browser = new BrowserProbe(artifact, rig.services(), deployment, environment);
        worker = new Worker(clock, this::abort);
    }

    private void abort() {
        http.abort();
        browser.abort();
    }

    /** Tries the sandbox, and the tools, writes and listeners that the services and these requests will need. */
    public synchronized void preflight(List<Request> declared) throws Refusal {
        boolean browses = declared.stream().anyMatch(Request.Browse.class::isInstance);
        Set<String> programs = new LinkedHashSet<>();
        rig.services().nodes().forEach(service -> programs.add(service.argv().get(0)));
        for (Request request : declared) {
            if (request instanceof Request.Command command) {
                programs.add(command.argv().get(0));
            }
        }
        worker.run(() -> {
            Optional<String> problem =
                    Preflight.problem(browses || !rig.services().nodes().isEmpty());
            if (problem.isPresent()) {
                throw new IOException(problem.get());
            }
            List<String> missing = rig.toolchain().missing();
            if (!missing.isEmpty()) {
                throw new Refusal(
                        Refusal.Code.MISSING_TOOL,
                        "the runtime names " + Text.quote(String.join(", ", missing))
                                + ", which is not on this machine");
            }
            ProcessProbe.preflight(stage, programs);
            libraries.preflight(declared);
            if (browses) {
                browser.requireTools();
            }
            return true;
        });
        ledger.append("preflight", Map.of("programs", programs));
    }

    /** Starts the services, with whatever has been built so far, and gives the fact of each launch. */
    public synchronized List<Observed> launch() throws Refusal {
        List<Observed> launches = new ArrayList<>();
        for (Service service : rig.services().nodes()) {
            JsonNode request = Json.object().put("action", "launch").put("serviceId", service.id());
            launches.add(store("service", request, () -> deployment.launch(service)));
        }
        return launches;
    }

    /**
     * An agent's request, such as {@code {"id": "r1", "process": {"argv": ["make"]}}}. One whose id was used before gets
     * the earlier answer, and is not run again.
     */
    public synchronized Fact observe(JsonNode request) throws Refusal {
        String id = request.hasNonNull("id") ? Json.text(request.path("id")) : null;
        Asked before = id == null ? null : asked.get(id);
        if (before == null) {
            Request valid = read(request);
            Object answer;
            try {
                answer = observe(valid).fact();
            } catch (Refusal refusal) {
                answer = refusal;
            }
            before = new Asked(request.deepCopy(), answer);
            if (id != null) {
                asked.put(id, before);
            }
        } else if (!before.request().equals(request)) {
            throw noted(new Refusal(
                    Refusal.Code.INVALID,
                    "the id " + Text.quote(String.valueOf(id)) + " was used for another request"));
        }
        if (before.answer() instanceof Refusal refusal) {
            throw refusal;
        }
        return (Fact) before.answer();
    }

    private Request read(JsonNode request) throws Refusal {
        var problems = new Problems();
        try {
            Node node = Documents.of(request, new Origin("request", Path.of(""), problems));
            node.only(Stream.concat(Stream.of("id"), Requests.CHANNELS.stream()).toList());
            Optional<Request> read = Requests.channel(node, Requests.CHANNELS)
                    .map(new Requests(rig.services(), targets.keySet(), true)::read);
            problems.throwIfAny();
            return read.orElseThrow();
        } catch (StudyException e) {
            throw noted(new Refusal(Refusal.Code.INVALID, e.getMessage().replaceAll("(?m)^request:\\d+: ", "")));
        }
    }

    public synchronized Observed observe(Request request) throws Refusal {
        if (request.acts() && fence != null) {
            throw noted(new Refusal(
                    Refusal.Code.FENCED, "nothing more is done, since the effect of " + fence + " is unknown"));
        }
        authorizations(request).filter(this::worthMasking).forEach(ledger.secrets()::add);
        Observed observed = store(request.channel(), request.stored(), () -> dispatch(request));
        actions += request.acts() ? 1 : 0;
        return observed;
    }

    /** Throws if a declared request failed for lack of a library that is the machine's to supply. */
    public synchronized void requireLibraries(Request declared, Observed seen) throws Refusal {
        if (declared instanceof Request.Command command) {
            worker.run(() -> {
                libraries.requirePresent(command, seen.content().path("stderr").asString());
                return true;
            });
        }
    }

    /** Has a request's authorization masked wherever it turns up, as it does when a service echoes it. */
    public static void hideAuthorization(Request request, Secrets secrets) {
        authorizations(request).forEach(secrets::add);
    }

    /** The header's value, with and without its scheme. */
    private static Stream<String> authorizations(Request request) {
        String value = request instanceof Request.Http call ? call.authorization() : null;
        return value == null
                ? Stream.empty()
                : Stream.of(value, value.substring(value.indexOf(' ') + 1).strip());
    }

    /**
     * An agent may try a plain word, or a token that the record already shows. Masking those would hide nothing, and
     * would alter later facts and the judge's quotes. The manifest's own were masked from the start.
     */
    private boolean worthMasking(String token) {
        return ledger.secrets().foundIn(token)
                || (!token.matches("[A-Za-z]+")
                        && targets.values().stream().noneMatch(target -> target.holds(token))
                        && ledger.facts().stream()
                                .noneMatch(fact ->
                                        Json.string(ledger.content(fact)).contains(token)));
    }

    private Observed store(String channel, JsonNode request, Worker.Action<Sighting> action) throws Refusal {
        ledger.append("request", Json.object().put("channel", channel).set("request", request));
        Sighting seen;
        try {
            seen = worker.run(action);
        } catch (Refusal refusal) {
            if (Set.of(Refusal.Code.INFRASTRUCTURE, Refusal.Code.OUT_OF_TIME, Refusal.Code.STOPPED)
                    .contains(refusal.code())) {
                fence = "an action that was cut short";
            }
            throw noted(refusal);
        }
        Fact fact = ledger.add(channel, request, seen);
        if (!seen.effectKnown()) {
            fence = fact.ref();
            ledger.append("fence", Map.of("after", fact.ref()));
        }
        return new Observed(fact, seen.content());
    }

    private Refusal noted(Refusal refusal) {
        ledger.append(
                "refusal", Json.object().put("code", refusal.code().toString()).put("message", refusal.getMessage()));
        return refusal;
    }

    private Sighting dispatch(Request request) throws IOException, Refusal {
        if (request instanceof Request.Read read) {
            return FileProbe.read(artifact, read);
        }
        if (request instanceof Request.Command command) {
            return ProcessProbe.run(stage, command);
        }
        if (request instanceof Request.Http call) {
            return http.send(call);
        }
        if (request instanceof Request.Browse step) {
            return browser.act(step);
        }
        if (request instanceof Request.Restart restart) {
            return deployment.restart(restart);
        }
        if (request instanceof Request.Reread source) {
            Target target = requireNonNull(targets.get(source.id()));
            ObjectNode content = Json.object().put("id", target.id()).put("authority", target.authority());
            return Sighting.of(content.put("binding", target.binding()).put("content", target.text()), Json.object())
                    .as(Purpose.SOURCE);
        }
        return Sighting.of(capabilities(), Json.object()).as(Purpose.SETUP);
    }

    private ObjectNode capabilities() {
        Topology services = rig.services();
        List<String> channels = new ArrayList<>(Requests.CHANNELS);
        channels.removeIf(channel -> switch (channel) {
            case "http" -> services.nodes().isEmpty();
            case "service" -> !services.allowRestart();
            case "browser" -> !browser.installed();
            default -> false;
        });
        return Json.object()
                .set("channels", Json.of(channels))
                .put("workspace", rig.workspace())
                .set("derivedDirectories", Json.of(rig.derived()))
                .put("network", rig.loopback() ? "loopback-only" : "none")
                .set("caps", Json.of(rig.caps()))
                .put("longestTimeout", Requests.LONGEST_FOR_AGENT)
                .set(
                        "executables",
                        Json.of(rig.toolchain().executables().stream()
                                .map(Path::toString)
                                .toList()))
                .set("services", Json.of(services.ids()))
                .put("entry", services.nodes().isEmpty() ? null : services.entry())
                .set("sources", Json.of(targets.keySet()));
    }

    /** Gives what follows an empty scratch folder and a browser with no history. Services and builds stay as they are. */
    public synchronized void startAfresh() throws Refusal {
        if (fence != null) {
            return;
        }
        worker.run(() -> {
            stage.clearScratch();
            browser.forget();
            return true;
        });
    }

    /** Whether undoing a void action took a build or a service's memory with it, which later actions may have needed. */
    public boolean workLost() {
        return stage.workLost();
    }

    /** Whether it refuses every action, since the effect of one is unknown. */
    public synchronized boolean fenced() {
        return fence != null;
    }

    /** How many actions gave a fact. */
    public synchronized int actions() {
        return actions;
    }

    @Override
    public synchronized void close() {
        worker.finish(browser::close);
        worker.close();
        // An interrupt would cut short the time that services have to end.
        boolean interrupted = Thread.interrupted();
        try (stage;
                deployment) {
            deployment.services().stopAll().forEach(id -> ledger.append("stop", Map.of("serviceId", id)));
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
