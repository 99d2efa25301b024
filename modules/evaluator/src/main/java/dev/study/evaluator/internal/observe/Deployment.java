package dev.study.evaluator.internal.observe;

import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.Text;
import dev.study.evaluator.internal.delivery.WorkingCopy;
import dev.study.evaluator.internal.request.Refusal;
import dev.study.evaluator.internal.request.Request;
import dev.study.evaluator.internal.request.Sighting;
import dev.study.evaluator.internal.rules.Fact.Purpose;
import dev.study.process.internal.sandbox.MissingTool;
import dev.study.process.internal.sandbox.SandboxException;
import dev.study.process.internal.services.Service;
import dev.study.process.internal.services.Services;
import dev.study.process.internal.services.Topology;
import java.io.IOException;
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

/** A delivery's services on its stage, and the channel {@code service}. */
final class Deployment implements AutoCloseable {
    private final Stage stage;
    private final Topology topology;
    private final Services services;

    /** Each has its own, so that one can be put right while the others run. */
    private final Map<String, WorkingCopy> copies = new LinkedHashMap<>();

    private final Map<String, String> failed = new HashMap<>();
    private final Set<String> launched = new HashSet<>();

    Deployment(Stage stage, Topology topology) {
        this.stage = stage;
        this.topology = topology;
        services = new Services(topology);
    }

    Services services() {
        return services;
    }

    /** A service's first start, which shows that it can be deployed and nothing of how it behaves. */
    Sighting launch(Service service) throws IOException, Refusal {
        Optional<WorkingCopy> built = stage.copy();
        if (built.isPresent()) {
            WorkingCopy copy = built.get().fork();
            copies.put(service.id(), copy);
            copy.mark();
        }
        Sighting seen = start(service).as(Purpose.SETUP);
        if (!failed.containsKey(service.id())) {
            launched.add(service.id());
        }
        return seen;
    }

    Sighting restart(Request.Restart request) throws IOException, Refusal {
        if (!launched.contains(request.serviceId())) {
            requireUp(request.serviceId());
        }
        return guarded(start(topology.service(request.serviceId())));
    }

    private Sighting start(Service service) throws IOException, Refusal {
        ObjectNode content = Json.object().put("serviceId", service.id()).set("argv", Json.of(service.argv()));
        Optional<WorkingCopy> copy = Optional.ofNullable(copies.get(service.id()));
        Optional<String> problem = service.links().values().stream()
                .filter(link -> !launched.contains(link))
                .findFirst()
                .map(link -> "was not started, since " + link + " did not start");
        JsonNode conditions = Json.object();
        if (problem.isEmpty() && !stage.hasFolder(copy, service.cwd())) {
            problem = Optional.of("has no folder " + Text.quote(service.cwd()) + " to start in");
        }
        if (problem.isEmpty()) {
            try {
                Services.Started started = services.start(service, stage.showing(copy), Stage.DELIVERY);
                problem = Optional.ofNullable(started.problem());
                conditions = stage.conditions(started.conditions()).put("timeout", service.readyTimeout());
                content.put("stdout", started.stdout()).put("stderr", started.stderr());
                if (problem.isPresent() && stage.hasFolder(copy, service.cwd())) {
                    Optional<String> tool = MissingTool.in(
                            stage.showing(copy),
                            Stage.DELIVERY.resolve(service.cwd()),
                            MissingTool.programsOf(service.argv()),
                            started.stderr());
                    if (tool.isPresent()) {
                        throw Refusal.missingTool(tool.get());
                    }
                }
            } catch (SandboxException e) {
                String program = service.argv().get(0);
                if (!e.missingProgram()) {
                    throw e;
                }
                if (!Stage.ownProgram(program)) {
                    throw Refusal.missingTool(program);
                }
                problem = Optional.of("has no executable file " + Text.quote(program));
            }
        }
        content.put("ready", problem.isEmpty());
        failed.remove(service.id());
        problem.ifPresent(why -> {
            failed.put(service.id(), why);
            content.put(Sighting.UNMET, named(service.id(), why));
        });
        return Sighting.of(content, conditions);
    }

    /** What a service does without one of its links shows nothing of it, so they must be up too. */
    void requireUp(String id) throws Refusal {
        Optional<String> down = Optional.ofNullable(failed.get(id)).or(() -> services.down(id));
        if (down.isPresent()) {
            throw new Refusal(Refusal.Code.UNAVAILABLE, named(id, down.get()));
        }
        for (String link : topology.service(id).links().values()) {
            requireUp(link);
        }
    }

    private static String named(String id, String words) {
        return "the service " + id + " " + words;
    }

    ObjectNode conditions(String id) {
        return stage.conditions(services.conditions(id));
    }

    /** Voids what was seen if a service has changed the delivery's files. It is stopped, to start again on the right ones. */
    Sighting guarded(Sighting seen) throws IOException, Refusal {
        Set<String> changed = new LinkedHashSet<>();
        for (Map.Entry<String, WorkingCopy> each : copies.entrySet()) {
            List<String> files = each.getValue().changed();
            if (!files.isEmpty()) {
                changed.addAll(files);
                boolean ran = services.stop(each.getKey());
                each.getValue().undo();
                if (ran) {
                    stage.noteWorkLost();
                    start(topology.service(each.getKey()));
                }
            }
        }
        return seen.voidedBy(List.copyOf(changed));
    }

    @Override
    public void close() {
        services.close();
        copies.values().forEach(WorkingCopy::close);
    }
}
