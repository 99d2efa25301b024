package dev.study.evaluator.internal.observe;

import dev.study.core.internal.io.Json;
import dev.study.evaluator.internal.delivery.DeliveryWorkingCopy;
import dev.study.evaluator.internal.request.ObservationRefusedException;
import dev.study.evaluator.internal.request.ObservationRequest;
import dev.study.evaluator.internal.request.ProbeResult;
import dev.study.process.internal.sandbox.MissingPrerequisiteDetector;
import dev.study.process.internal.sandbox.SandboxException;
import dev.study.process.internal.services.RunningServices;
import dev.study.process.internal.services.ServiceDefinition;
import dev.study.process.internal.services.ServiceTopology;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Starts and restarts a delivery's services in its sandbox, and answers requests on the channel {@code service}. */
final class DeliveryServices implements AutoCloseable {
    private static final Duration QUIET = Duration.ofMillis(10);
    private static final Duration QUIET_AFTER_FAULT = Duration.ofMillis(200);

    private final DeliverySandbox deliverySandbox;
    private final StepFolders folders;
    private final ServiceTopology topology;
    private final RunningServices services;

    /** Each has its own, so that one can be put right while the others run. */
    private final Map<String, DeliveryWorkingCopy> copies = new LinkedHashMap<>();

    private final Map<String, String> failed = new HashMap<>();
    private final Set<String> launched = new HashSet<>();

    DeliveryServices(DeliverySandbox deliverySandbox, ServiceTopology topology, StepFolders folders) {
        this.folders = folders;
        this.deliverySandbox = deliverySandbox;
        this.topology = topology;
        services = new RunningServices(topology);
    }

    RunningServices services() {
        return services;
    }

    /** A service's first start, which is evidence of how it starts and of nothing else. */
    ProbeResult launch(ServiceDefinition service) throws IOException, ObservationRefusedException {
        Optional<DeliveryWorkingCopy> built = deliverySandbox.copy();
        if (built.isPresent()) {
            DeliveryWorkingCopy copy = built.get().fork();
            copies.put(service.id(), copy);
            copy.mark();
        }
        ProbeResult seen = start(service);
        if (!failed.containsKey(service.id())) {
            launched.add(service.id());
        }
        return seen;
    }

    ProbeResult restart(ObservationRequest.Restart request) throws IOException, ObservationRefusedException {
        if (!launched.contains(request.serviceId())) {
            requireUp(request.serviceId());
        }
        noteFolders(request.serviceId());
        return voidIfFilesChanged(start(topology.service(request.serviceId())));
    }

    private ProbeResult start(ServiceDefinition service) throws IOException, ObservationRefusedException {
        ObjectNode content = Json.object().put("serviceId", service.id()).set("argv", Json.of(service.argv()));
        Optional<DeliveryWorkingCopy> copy = Optional.ofNullable(copies.get(service.id()));
        Optional<String> problem = service.linked().stream()
                .filter(link -> !launched.contains(link))
                .findFirst()
                .map(link -> "was not started, since " + link + " did not start");
        JsonNode conditions = Json.object();
        if (problem.isEmpty() && !deliverySandbox.hasFolder(copy, service.cwd())) {
            problem = Optional.of("has no folder " + Text.quote(service.cwd()) + " to start in");
        }
        if (problem.isEmpty()) {
            try {
                RunningServices.Started started = services.start(
                        service, deliverySandbox.showing(copy), deliverySandbox.container(), DeliverySandbox.DELIVERY);
                problem = Optional.ofNullable(started.problem());
                if (started.late()) {
                    ProbeResult.putTimedOut(content, service.readyTimeout());
                }
                conditions = deliverySandbox
                        .conditions(started.conditions())
                        .put("timeout", service.readyTimeout().millis());
                content.set("env", Json.of(services.variables(service))).put("readyPath", service.readyPath());
                if (problem.isEmpty()) {
                    content.put("listensOn", services.ownPort(service.id()));
                }
                content.put("stdout", started.stdout()).put("stderr", started.stderr());
                if (problem.isPresent()) {
                    Optional<MissingPrerequisiteDetector.Missing> missing =
                            deliverySandbox.missing(service.argv(), service.cwd(), started.stderr());
                    if (missing.isPresent()) {
                        throw missing.get().program()
                                ? ObservationRefusedException.missingTool(
                                        missing.get().name())
                                : ObservationRefusedException.missingLibrary(
                                        missing.get().name());
                    }
                }
            } catch (SandboxException e) {
                String program = service.argv().get(0);
                if (!e.missingProgram()) {
                    throw e;
                }
                if (!DeliverySandbox.ownProgram(program)) {
                    throw ObservationRefusedException.missingTool(program);
                }
                problem = Optional.of("has no executable file " + Text.quote(program));
            }
        }
        content.put("ready", problem.isEmpty());
        failed.remove(service.id());
        problem.ifPresent(why -> {
            failed.put(service.id(), why);
            content.put(ProbeResult.UNMET, named(service.id(), why));
        });
        return ProbeResult.of(content, conditions);
    }

    /** Call it before a step calls a service. */
    void use(String id) throws ObservationRefusedException {
        requireUp(id);
        noteFolders(id);
    }

    private void noteFolders(String id) {
        topology.service(id).linked().forEach(this::noteFolders);
        folders.usedService(
                id, services.data(id), Optional.ofNullable(copies.get(id)).map(DeliveryWorkingCopy::root));
    }

    /** What a service does without one of its links shows nothing of it, so they must be up too. */
    private void requireUp(String id) throws ObservationRefusedException {
        Optional<String> down =
                Optional.ofNullable(failed.get(id)).or(() -> services.down(id)).or(() -> services.portInDoubt(id));
        if (down.isPresent()) {
            throw new ObservationRefusedException(ObservationRefusedException.Code.UNAVAILABLE, named(id, down.get()));
        }
        for (String link : topology.service(id).linked()) {
            requireUp(link);
        }
    }

    private static String named(String id, String words) {
        return "the service " + id + " " + words;
    }

    ObjectNode conditions(String id) {
        return deliverySandbox.conditions(services.conditions(id));
    }

    /** Completes what a step saw of the services with what they printed meanwhile. */
    ProbeResult after(ProbeResult seen) throws IOException, ObservationRefusedException {
        ObjectNode content = seen.content();
        boolean fault = content.has(ProbeResult.UNMET)
                || content.path("status").asInt(0) >= HttpURLConnection.HTTP_INTERNAL_ERROR;
        var printed = new StringBuilder();
        services.takeOutput(fault ? QUIET_AFTER_FAULT : QUIET)
                .forEach((id, output) -> printed.append(section(id + " stdout", output.stdout()))
                        .append(section(id + " stderr", output.stderr())));
        if (!printed.isEmpty()) {
            content.put(ProbeResult.SERVICE_OUTPUT, printed.toString());
        }
        return voidIfFilesChanged(seen);
    }

    private static String section(String heading, String text) {
        return text.isBlank() ? "" : "[" + heading + "]\n" + text.stripTrailing() + "\n";
    }

    /** Voids what was seen if a service has changed the delivery's files. It is stopped, to start again on the right ones. */
    private ProbeResult voidIfFilesChanged(ProbeResult seen) throws IOException, ObservationRefusedException {
        Set<String> changed = new LinkedHashSet<>();
        for (Map.Entry<String, DeliveryWorkingCopy> each : copies.entrySet()) {
            List<String> files = each.getValue().changed();
            if (!files.isEmpty()) {
                changed.addAll(files);
                boolean ran = services.stop(each.getKey());
                each.getValue().undo();
                if (ran) {
                    deliverySandbox.noteWorkLost();
                    start(topology.service(each.getKey()));
                }
            }
        }
        return seen.voidedBy(List.copyOf(changed));
    }

    @Override
    public void close() {
        services.close();
        copies.values().forEach(DeliveryWorkingCopy::close);
    }
}
