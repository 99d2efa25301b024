package dev.study.process.internal.services;

import static java.util.Objects.requireNonNull;

import dev.study.process.internal.LaunchSpec;
import dev.study.process.internal.ProcessResult;
import dev.study.process.internal.ScratchFolder;
import dev.study.process.internal.container.ContainerSandbox;
import dev.study.process.internal.sandbox.Sandbox;
import dev.study.process.internal.sandbox.SandboxDescription;
import dev.study.process.internal.sandbox.SandboxPortRelay;
import dev.study.process.internal.sandbox.SandboxedService;
import dev.study.process.internal.sandbox.UnixSocketFile;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Running services, each in a sandbox of its own. A service keeps its port and data until this is closed. */
public final class RunningServices implements AutoCloseable {
    private static final Path DATA = Path.of("/data");
    private static final Duration GRACE = Duration.ofSeconds(5);
    private static final Duration PAUSE = Duration.ofMillis(40);

    /** A service may open another port, such as a debugger's, shortly before the one that it was given. */
    private static final Duration SETTLED = Duration.ofSeconds(3);

    /**
     * How a start went.
     *
     * @param problem why it did not become ready, in words to follow its name
     * @param late whether it was still running when its time to become ready had passed
     */
    public record Started(
            @Nullable String problem, boolean late, String stdout, String stderr, SandboxDescription conditions) {}

    private record Place(UnixSocketFile socket, SandboxPortRelay relay, ScratchFolder data) {}

    private record Running(SandboxedService program, SandboxDescription conditions) {}

    private final ServiceTopology topology;
    private final Map<String, Place> places = new ConcurrentHashMap<>();
    private final Map<String, Running> running = new ConcurrentHashMap<>();

    /** Where calls to a running service are led, if not to the port that it was given. */
    private final Map<String, InetSocketAddress> redirected = new ConcurrentHashMap<>();

    public RunningServices(ServiceTopology topology) {
        this.topology = topology;
    }

    /**
     * Starts a service whose links have been started, and waits until it is ready. One that never is, is stopped.
     *
     * @param container what runs it with the mounts of {@code sandbox}, in place of that
     * @param delivery where {@code sandbox} shows the folder that the service's {@code cwd} is relative to
     */
    public Started start(
            ServiceDefinition service, Sandbox sandbox, Optional<ContainerSandbox> container, Path delivery)
            throws IOException {
        stop(service.id());
        Place place = places.containsKey(service.id()) ? place(service.id()) : newPlace(service);
        Sandbox confined = reaching(
                sandbox.write(place.data().work(), DATA).serve(place.relay().port(), place.socket()), service.linked());
        var launch = new LaunchSpec(service.argv(), delivery.resolve(service.cwd()), variables(service));
        SandboxedService program =
                container.isPresent() ? container.get().start(confined, launch) : confined.start(launch);
        SandboxDescription conditions =
                container.isPresent() ? container.get().conditions(confined) : confined.conditions();
        running.put(service.id(), new Running(program, conditions));
        Optional<String> problem = awaitReady(service, program);
        boolean late = problem.isPresent() && down(service.id()).isEmpty();
        if (problem.isPresent()) {
            stop(service.id());
        }
        program.takeOutput();
        return new Started(problem.orElse(null), late, program.stdout(), program.stderr(), conditions);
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

    /** The sandbox with a way to each of these services. */
    public Sandbox reaching(Sandbox sandbox, List<String> ids) {
        Sandbox linked = sandbox;
        for (String id : ids) {
            linked = linked.reach(port(id), socket(id));
        }
        return linked;
    }

    /** The address that each link's variable holds. */
    public Map<String, String> addresses(Map<String, ServiceLink> links) {
        Map<String, String> addresses = new TreeMap<>();
        links.forEach((name, link) -> addresses.put(name, link.at(port(link.serviceId()))));
        return addresses;
    }

    /** Those that a service is started with. */
    public Map<String, String> variables(ServiceDefinition service) {
        Map<String, String> variables = addresses(service.links());
        // Python would keep what it prints to a pipe until the service ends.
        variables.put("PYTHONUNBUFFERED", "1");
        variables.put(service.portEnv(), Integer.toString(port(service.id())));
        if (service.dataEnv() != null) {
            variables.put(service.dataEnv(), DATA.toString());
        }
        service.dataFiles()
                .forEach((name, file) -> variables.put(name, DATA.resolve(file).toString()));
        return variables;
    }

    private Optional<String> awaitReady(ServiceDefinition service, SandboxedService program) throws IOException {
        long start = System.nanoTime();
        long changed = start;
        List<InetSocketAddress> listening = List.of();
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
            List<InetSocketAddress> now = listeners(service.id(), program);
            if (!now.equals(listening)) {
                listening = now;
                changed = System.nanoTime();
            } else if (service.anyPort()
                    && now.size() == 1
                    && System.nanoTime() - changed > SETTLED.toNanos()
                    && redirected.putIfAbsent(service.id(), now.get(0)) == null) {
                socket(service.id()).redirect(now.get(0));
            }
            if (TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start)
                    > service.readyTimeout().millis()) {
                return Optional.of(
                        "was not ready within " + service.readyTimeout().millis() + " ms: " + obstacle.get()
                                + (now.isEmpty()
                                        ? ""
                                        : "; it listens on " + ports(now) + ", and " + service.portEnv() + " is "
                                                + port(service.id())));
            }
        }
    }

    /** Without the relays to its links, which lie in the same network. */
    private List<InetSocketAddress> listeners(String id, SandboxedService program) {
        List<Integer> relays =
                topology.service(id).linked().stream().map(this::port).toList();
        return SocketTable.listeners(program.sockets()).stream()
                .filter(address -> !relays.contains(address.getPort()))
                .toList();
    }

    private static String ports(List<InetSocketAddress> addresses) {
        return String.join(
                " and ",
                addresses.stream()
                        .limit(8)
                        .map(each -> Integer.toString(each.getPort()))
                        .toList());
    }

    /** The port that a running service is called on in its sandbox. */
    public int ownPort(String id) {
        return Optional.ofNullable(redirected.get(id))
                .map(InetSocketAddress::getPort)
                .orElse(port(id));
    }

    /** Why the port that was taken for a service's own may be the wrong one, in words to follow its name. */
    public Optional<String> portInDoubt(String id) {
        return Optional.ofNullable(running.get(id))
                .filter(service -> ownPort(id) != port(id))
                .map(service -> listeners(id, service.program()))
                .filter(now -> now.size() > 1)
                .map(now ->
                        "now listens on " + ports(now) + ", so it is unknown which to call; start it on the port in "
                                + topology.service(id).portEnv());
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

    /**
     * What each service has printed since it was ready, or since this was last called. A line often follows the reply
     * that it is about, so this waits until all have been silent for {@code quiet}, and at most five times as long.
     */
    public Map<String, SandboxedService.Output> takeOutput(Duration quiet) {
        long before = -1;
        for (int round = 0; round < 5 && !running.isEmpty() && before != writes(); round++) {
            before = writes();
            LockSupport.parkNanos(quiet.toNanos());
        }
        Map<String, SandboxedService.Output> printed = new LinkedHashMap<>();
        for (String id : topology.ids()) {
            Running service = running.get(id);
            if (service != null) {
                printed.put(id, service.program().takeOutput());
            }
        }
        return printed;
    }

    private long writes() {
        return running.values().stream()
                .mapToLong(service -> service.program().writes())
                .sum();
    }

    /** The data folder of a service that has been started. */
    public Path data(String id) {
        return place(id).data().work();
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
        redirected.remove(id);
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
