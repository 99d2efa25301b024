package dev.study.evaluator.internal.observe;

import static java.util.Objects.requireNonNull;

import dev.study.core.StudyException;
import dev.study.core.internal.document.DocumentReader;
import dev.study.core.internal.io.Json;
import dev.study.evaluator.internal.delivery.DeliverySnapshot;
import dev.study.evaluator.internal.delivery.HiddenPaths;
import dev.study.evaluator.internal.delivery.ProjectFiles;
import dev.study.evaluator.internal.prepare.PrepareStep;
import dev.study.evaluator.internal.request.BinaryContent;
import dev.study.evaluator.internal.request.CredentialFields;
import dev.study.evaluator.internal.request.ObservationRefusedException;
import dev.study.evaluator.internal.request.ObservationRequest;
import dev.study.evaluator.internal.request.ObservationRequestReader;
import dev.study.evaluator.internal.request.ProbeResult;
import dev.study.evaluator.internal.rules.RecordedFact;
import dev.study.evaluator.internal.rules.RecordedFact.Purpose;
import dev.study.evaluator.internal.rules.RequirementsDocument;
import dev.study.evaluator.internal.store.EvaluationWriter;
import dev.study.process.internal.sandbox.SandboxPreflight;
import dev.study.process.internal.services.ServiceDefinition;
import dev.study.process.internal.services.ServiceTopology;
import dev.study.spi.DocumentOrigin;
import dev.study.spi.Node;
import dev.study.spi.Problems;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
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
public final class DeliveryObserver implements AutoCloseable {
    /** {@code answer} is a {@link RecordedFact}, whose content stays on the disk, or a {@link ObservationRefusedException}. */
    private record Asked(JsonNode request, Object answer) {}

    private final Map<String, RequirementsDocument> targets = new LinkedHashMap<>();
    private final ExecutionSettings settings;
    private final EvaluationWriter writer;
    private final DeliverySandbox deliverySandbox;
    private final DeliveryPreparation preparation;
    private final DeliveryServices deliveryServices;
    private final StepFolders folders = new StepFolders();
    private final CredentialMasks masks;
    private final FileProbe files;
    private final InconclusiveResults inconclusive;
    private final HttpProbe http;
    private final BrowserProbe browser;
    private final ProbeExecutor executor;
    private final Map<String, Asked> asked = new HashMap<>();
    private @Nullable String fence;
    private int actions;

    /**
     * @param artifact a frozen copy of the delivery
     * @param environment Study's own, where Chromium and Node are looked for
     */
    public DeliveryObserver(
            DeliverySnapshot artifact,
            List<RequirementsDocument> targets,
            ExecutionSettings settings,
            CredentialFields credentials,
            HiddenPaths hidden,
            Map<String, String> environment,
            EvaluationWriter writer,
            EvaluationClock clock) {
        targets.forEach(target -> this.targets.put(target.id(), target));
        this.settings = settings;
        this.writer = writer;
        deliverySandbox = new DeliverySandbox(artifact, settings, hidden);
        preparation = new DeliveryPreparation(deliverySandbox, settings, environment);
        deliveryServices = new DeliveryServices(deliverySandbox, settings.services(), folders);
        masks = new CredentialMasks(credentials, targets, writer);
        files = new FileProbe(artifact, folders);
        inconclusive = new InconclusiveResults(ProjectFiles.install(artifact.root())
                .filter(found ->
                        settings.prepare().isEmpty() && settings.requires().isEmpty())
                .map(ProjectFiles.Hint::file));
        http = new HttpProbe(deliveryServices, settings.caps().outputBytes());
        browser = new BrowserProbe(artifact, settings.services(), deliveryServices, environment);
        executor = new ProbeExecutor(clock, this::abort);
    }

    private void abort() {
        http.abort();
        browser.abort();
    }

    /** Tries the sandbox, and the tools, writes and listeners that the services and these requests will need. */
    public synchronized void preflight(List<ObservationRequest> declared) throws ObservationRefusedException {
        boolean browses = declared.stream().anyMatch(ObservationRequest.Browse.class::isInstance);
        Set<String> programs = new LinkedHashSet<>();
        settings.services()
                .nodes()
                .forEach(service -> programs.add(service.argv().get(0)));
        for (ObservationRequest request : declared) {
            if (request instanceof ObservationRequest.Command command) {
                programs.add(command.argv().get(0));
            }
        }
        executor.run(() -> {
            Optional<String> problem = settings.container().isPresent() && !browses
                    ? Optional.empty()
                    : SandboxPreflight.problem(
                            browses || !settings.services().nodes().isEmpty());
            if (problem.isPresent()) {
                throw new IOException(problem.get());
            }
            List<String> missing = settings.toolchain().missing();
            if (!missing.isEmpty()) {
                throw new ObservationRefusedException(
                        ObservationRefusedException.Code.MISSING_TOOL,
                        "the runtime names " + Text.quote(String.join(", ", missing))
                                + ", which is not on this machine");
            }
            // What prepare installs is not there yet.
            ProcessProbe.preflight(deliverySandbox, settings.prepare().isEmpty() ? programs : Set.of());
            Optional<String> unmet = deliverySandbox.unmetRequirement();
            if (unmet.isPresent()) {
                throw new ObservationRefusedException(
                        ObservationRefusedException.Code.MISSING_TOOL,
                        "the sandbox lacks what the manifest requires: " + unmet.get());
            }
            if (browses) {
                browser.requireTools();
            }
            return true;
        });
        writer.append("preflight", Map.of("programs", programs));
    }

    /** Runs the manifest's {@code prepare}, and throws unless each command succeeds. */
    public synchronized void prepare() throws ObservationRefusedException {
        for (PrepareStep step : settings.prepare()) {
            JsonNode request = Json.object().put("prepare", true).setAll((ObjectNode) Json.of(step));
            DeliveryPreparation.requireDone(store("process", request, () -> preparation.run(step)));
        }
    }

    /** Starts the services, with whatever has been built so far, and gives the fact of each launch. */
    public synchronized List<ObservedFact> launch() throws ObservationRefusedException {
        List<ObservedFact> launches = new ArrayList<>();
        for (ServiceDefinition service : settings.services().nodes()) {
            JsonNode request = Json.object().put("action", "launch").put("serviceId", service.id());
            launches.add(store("service", request, () -> deliveryServices.launch(service)));
        }
        return launches;
    }

    /**
     * An agent's request, such as {@code {"id": "r1", "process": {"argv": ["make"]}}}. One whose id was used before gets
     * the earlier answer, and is not run again.
     */
    public synchronized RecordedFact observe(JsonNode request) throws ObservationRefusedException {
        String id = request.hasNonNull("id") ? Json.text(request.path("id")) : null;
        Asked before = id == null ? null : asked.get(id);
        if (before == null) {
            ObservationRequest valid = read(masks.restored(request));
            Object answer;
            try {
                answer = observe(valid, false).fact();
            } catch (ObservationRefusedException refusal) {
                answer = refusal;
            }
            before = new Asked(request.deepCopy(), answer);
            if (id != null) {
                asked.put(id, before);
            }
        } else if (!before.request().equals(request)) {
            throw noted(new ObservationRefusedException(
                    ObservationRefusedException.Code.INVALID,
                    "the id " + Text.quote(String.valueOf(id)) + " was used for another request"));
        }
        if (before.answer() instanceof ObservationRefusedException refusal) {
            throw refusal;
        }
        return (RecordedFact) before.answer();
    }

    private ObservationRequest read(JsonNode request) throws ObservationRefusedException {
        var problems = new Problems();
        try {
            Node node = DocumentReader.of(request, new DocumentOrigin("request", Path.of(""), problems));
            node.only(Stream.concat(Stream.of("id"), ObservationRequestReader.CHANNELS.stream())
                    .toList());
            Optional<ObservationRequest> read = ObservationRequestReader.channel(
                            node, ObservationRequestReader.CHANNELS)
                    .map(new ObservationRequestReader(settings.services(), targets.keySet(), true)::read);
            problems.throwIfAny(StudyException::config);
            return read.orElseThrow();
        } catch (StudyException e) {
            throw noted(new ObservationRefusedException(
                    ObservationRefusedException.Code.INVALID, e.getMessage().replaceAll("(?m)^request:\\d+: ", "")));
        }
    }

    /** A request of the manifest's. */
    public synchronized ObservedFact observe(ObservationRequest request) throws ObservationRefusedException {
        return observe(request, true);
    }

    private ObservedFact observe(ObservationRequest request, boolean declared) throws ObservationRefusedException {
        if (request.acts() && fence != null) {
            throw noted(new ObservationRefusedException(
                    ObservationRefusedException.Code.FENCED,
                    "nothing more is done, since the effect of " + fence + " is unknown"));
        }
        ObservedFact observed = store(request.channel(), masks.inRequest(request, declared), () -> dispatch(request));
        actions += request.acts() ? 1 : 0;
        return observed;
    }

    private ObservedFact store(String channel, JsonNode request, ProbeExecutor.Action<ProbeResult> action)
            throws ObservationRefusedException {
        writer.append("request", Json.object().put("channel", channel).set("request", request));
        ProbeResult seen;
        try {
            seen = inconclusive.marked(executor.run(action));
        } catch (ObservationRefusedException refusal) {
            if (Set.of(
                            ObservationRefusedException.Code.INFRASTRUCTURE,
                            ObservationRefusedException.Code.OUT_OF_TIME,
                            ObservationRefusedException.Code.STOPPED)
                    .contains(refusal.code())) {
                fence = "an action that was cut short";
            }
            throw noted(refusal);
        }
        RecordedFact fact = writer.add(
                channel, request, seen.with(masks.inFact(channel, request, BinaryContent.described(seen.content()))));
        if (!seen.effectKnown()) {
            fence = fact.ref();
            writer.append("fence", Map.of("after", fact.ref()));
        }
        return new ObservedFact(fact, seen.content());
    }

    private ObservationRefusedException noted(ObservationRefusedException refusal) {
        writer.append(
                "refusal", Json.object().put("code", refusal.code().toString()).put("message", refusal.getMessage()));
        return refusal;
    }

    private ProbeResult dispatch(ObservationRequest request) throws IOException, ObservationRefusedException {
        if (request instanceof ObservationRequest.ReadFile read) {
            return files.read(read);
        }
        if (request instanceof ObservationRequest.Command command) {
            return ProcessProbe.run(deliverySandbox, deliveryServices, folders, command);
        }
        if (request instanceof ObservationRequest.Http call) {
            return http.send(call, files);
        }
        if (request instanceof ObservationRequest.Browse step) {
            return browser.act(step, files);
        }
        if (request instanceof ObservationRequest.Restart restart) {
            return deliveryServices.restart(restart);
        }
        if (request instanceof ObservationRequest.ReadSource source) {
            RequirementsDocument target = requireNonNull(targets.get(source.id()));
            ObjectNode content = Json.object().put("id", target.id()).put("authority", target.authority());
            return ProbeResult.of(content.put("binding", target.binding()).put("content", target.text()), Json.object())
                    .as(Purpose.SOURCE);
        }
        return ProbeResult.of(capabilities(), Json.object()).as(Purpose.SETUP);
    }

    private ObjectNode capabilities() {
        ServiceTopology services = settings.services();
        List<String> channels = new ArrayList<>(ObservationRequestReader.CHANNELS);
        channels.removeIf(channel -> switch (channel) {
            case "http" -> services.nodes().isEmpty();
            case "service" -> !services.allowRestart();
            case "browser" -> !browser.installed();
            default -> false;
        });
        return Json.object()
                .set("channels", Json.of(channels))
                .put("workspace", settings.workspace())
                .set("derivedDirectories", Json.of(settings.derived()))
                .put("network", settings.loopback() ? "loopback-only" : "none")
                .set("caps", Json.of(settings.caps()))
                .put("longestTimeout", ObservationRequestReader.LONGEST_FOR_AGENT)
                .set(
                        "executables",
                        Json.of(settings.toolchain().executables().stream()
                                .map(Path::toString)
                                .toList()))
                .set("services", Json.of(services.ids()))
                .put("entry", services.nodes().isEmpty() ? null : services.entry())
                .set("sources", Json.of(targets.keySet()));
    }

    /** Gives what follows an empty scratch folder, no cookies and a browser with no history. Services and builds stay as they are. */
    public synchronized void startAfresh() throws ObservationRefusedException {
        if (fence != null) {
            return;
        }
        executor.run(() -> {
            deliverySandbox.clearScratch();
            folders.clear();
            http.forgetCookies();
            deliveryServices.services().takeOutput(Duration.ZERO);
            browser.closeTabs();
            return true;
        });
    }

    /** Whether undoing a void action took a build or a service's memory with it, which later actions may have needed. */
    public boolean workLost() {
        return deliverySandbox.workLost();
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
        executor.finish(browser::close);
        executor.close();
        // An interrupt would cut short the time that services have to end.
        boolean interrupted = Thread.interrupted();
        try (preparation;
                deliverySandbox;
                deliveryServices) {
            deliveryServices.services().stopAll().forEach(id -> writer.append("stop", Map.of("serviceId", id)));
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
