package dev.study.process.internal.services;

import static java.util.Objects.requireNonNull;

import dev.study.process.internal.LaunchSpec;
import dev.study.process.internal.ProcessResult;
import dev.study.process.internal.ScratchFolder;
import dev.study.process.internal.sandbox.Sandbox;
import dev.study.process.internal.sandbox.SandboxDescription;
import dev.study.process.internal.sandbox.SandboxPortRelay;
import dev.study.process.internal.sandbox.SandboxedService;
import dev.study.process.internal.sandbox.UnixSocketFile;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Running services, each in a sandbox of its own. A service keeps its port and data until this is closed. */
public final class RunningServices implements AutoCloseable {
    private static final Path DATA = Path.of("/data");
    private static final Duration GRACE = Duration.ofSeconds(5);
    private static final Duration PAUSE = Duration.ofMillis(40);

    /**
     * How a start went.
     *
     * @param problem why it did not become ready, in words to follow its name
     */
    public record Started(@Nullable String problem, String stdout, String stderr, SandboxDescription conditions) {}

    private record Place(UnixSocketFile socket, SandboxPortRelay relay, ScratchFolder data) {}

    private record Running(SandboxedService program, SandboxDescription conditions) {}

    private final ServiceTopology topology;
    private final Map<String, Place> places = new ConcurrentHashMap<>();
    private final Map<String, Running> running = new ConcurrentHashMap<>();

    public RunningServices(ServiceTopology topology) {
        this.topology = topology;
    }

    /**
     * Starts a service whose links have been started, and waits until it is ready. One that never is, is stopped.
     *
     * @param delivery where {@code sandbox} shows the folder that the service's {@code cwd} is relative to
     */
    public Started start(ServiceDefinition service, Sandbox sandbox, Path delivery) throws IOException {
        stop(service.id());
        Place place = places.containsKey(service.id()) ? place(service.id()) : newPlace(service);
        Sandbox confined =
                sandbox.write(place.data().work(), DATA).serve(place.relay().port(), place.socket());
        for (String link : Set.copyOf(service.links().values())) {
            confined = confined.reach(port(link), socket(link));
        }
        SandboxedService program =
                confined.start(new LaunchSpec(service.argv(), delivery.resolve(service.cwd()), variables(service)));
        running.put(service.id(), new Running(program, confined.conditions()));
        Optional<String> problem = awaitReady(service, program);
        if (problem.isPresent()) {
            stop(service.id());
        }
        return new Started(problem.orElse(null), program.stdout(), program.stderr(), confined.conditions());
    }

    private Place newPlace(ServiceDefinition service) throws IOException {
        UnixSocketFile socket = UnixSocketFile.create();
        ScratchFolder data = ScratchFolder.create();
        var place = new Place(socket, SandboxPortRelay.into(socket), data);
        places.put(service.id(), place);
        for (String file : service.dataFiles().values()) {
            Files.createDirectories(requireNonNull(data.work().resolve(file).getParent()));
        }
        return place;
    }

    private Map<String, String> variables(ServiceDefinition service) {
        Map<String, String> variables = new HashMap<>();
        variables.put(service.portEnv(), Integer.toString(port(service.id())));
        if (service.dataEnv() != null) {
            variables.put(service.dataEnv(), DATA.toString());
        }
        service.dataFiles()
                .forEach((name, file) -> variables.put(name, DATA.resolve(file).toString()));
        service.links().forEach((name, other) -> variables.put(name, origin(other)));
        return variables;
    }

    private Optional<String> awaitReady(ServiceDefinition service, SandboxedService program)
            throws InterruptedIOException {
        long start = System.nanoTime();
        while (true) {
            Optional<String> obstacle = ReadinessProbe.obstacle(port(service.id()), service.readyPath());
            program.await(obstacle.isPresent() ? PAUSE : Duration.ZERO);
            if (Thread.currentThread().isInterrupted()) {
                throw new InterruptedIOException("stopped while " + service.id() + " was starting");
            }
            Optional<String> ended = down(service.id());
            if (ended.isPresent() || obstacle.isEmpty()) {
                return ended;
            }
            if (TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start) > service.readyTimeout()) {
                return Optional.of("was not ready within " + service.readyTimeout() + " ms: " + obstacle.get());
            }
        }
    }

    /** Why a service is not running, if it is not, in words to follow its name. */
    public Optional<String> down(String id) {
        Running service = running.get(id);
        if (service == null) {
            return Optional.of("is not running");
        }
        SandboxedService program = service.program();
        OptionalInt exit = program.await(Duration.ZERO);
        return program.cap()
                .map(service.conditions().caps()::describe)
                .or(() -> exit.stream()
                        .mapToObj(status -> new ProcessResult(
                                        ProcessResult.Ending.EXITED, status, new byte[0], 0, program.stderr())
                                .describe())
                        .findFirst());
    }

    /** Those of a service that is running. */
    public SandboxDescription conditions(String id) {
        return requireNonNull(running.get(id)).conditions();
    }

    /** The port is the same on the host, in the service's sandbox and in those that link to it. */
    public int port(String id) {
        return place(id).relay().port();
    }

    public String origin(String id) {
        return "http://127.0.0.1:" + port(id);
    }

    /** For another sandbox to reach it by. */
    public UnixSocketFile socket(String id) {
        return place(id).socket();
    }

    private Place place(String id) {
        return requireNonNull(places.get(id));
    }

    /** Asks a service to end, then kills what is left of it. Returns whether it had been running. */
    public boolean stop(String id) {
        Running service = running.remove(id);
        if (service != null) {
            try (SandboxedService program = service.program()) {
                program.terminate(GRACE);
            }
        }
        return service != null;
    }

    /** Stops them in the reverse of their starting order, and returns those that had been running. */
    public List<String> stopAll() {
        List<String> ids = new ArrayList<>(topology.ids());
        Collections.reverse(ids);
        return ids.stream().filter(this::stop).toList();
    }

    @Override
    public void close() {
        stopAll();
        for (Place place : places.values()) {
            place.relay().close();
            place.socket().close();
            place.data().close();
        }
        places.clear();
    }
}
