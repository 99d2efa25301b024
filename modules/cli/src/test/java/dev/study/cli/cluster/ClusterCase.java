package dev.study.cli.cluster;

import dev.study.cli.ModelCase;
import dev.study.cli.Project;
import dev.study.core.Control;
import dev.study.core.internal.io.Json;
import dev.study.testkit.RealTemporal;
import dev.study.testkit.Slow;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import tools.jackson.databind.JsonNode;

/** What the tests of clusters share: a real server, a store, and workers that are stopped after each test. */
@Slow
abstract class ClusterCase extends ModelCase {
    final String queue = "test-" + UUID.randomUUID();
    RealTemporal temporal;

    private final List<Runnable> stops = new CopyOnWriteArrayList<>();

    @BeforeEach
    void findServer() throws IOException {
        temporal = RealTemporal.get();
        Files.createDirectory(project.folder.resolve("store"));
    }

    @AfterEach
    void stopWorkers() {
        stops.forEach(Runnable::run);
    }

    /** The words, and then those that name the cluster. */
    String[] on(String... words) {
        return Stream.concat(
                        Stream.of(words),
                        Stream.of("--temporal", temporal.address, "--store", "store", "--task-queue", queue))
                .toArray(String[]::new);
    }

    /** A worker in this JVM, whose working folder is another, and which reaches the store by another path. */
    Control worker(int slots, Map<String, String> variables) {
        try {
            var machine = new Project(Files.createTempDirectory(project.folder, "machine"));
            machine.environment.putAll(project.environment);
            machine.environment.putAll(variables);
            Files.createSymbolicLink(machine.folder.resolve("store"), project.folder.resolve("store"));
            var control = new CompletableFuture<Control>();
            var ended = CompletableFuture.supplyAsync(
                    () -> machine.study(control::complete, on("worker", "--slots", "" + slots)),
                    task -> new Thread(task).start());
            ended.thenAccept(ran -> control.completeExceptionally(new AssertionError(ran.err())));
            stops.add(() -> {
                control.join().cancel();
                ended.join().exits(0);
            });
            return control.join();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Control worker(int slots) {
        return worker(slots, Map.of());
    }

    Process workerProcess(int slots) {
        return start(project.process(on("worker", "--slots", "" + slots)), "worker.log");
    }

    Process start(ProcessBuilder builder, String log) {
        try {
            Process process = builder.redirectErrorStream(true)
                    .redirectOutput(ProcessBuilder.Redirect.appendTo(
                            project.folder.resolve(log).toFile()))
                    .start();
            stops.add(() -> process.destroyForcibly().onExit().join());
            return process;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Starts {@code run} as a process, into {@code out}. */
    Process coordinator() {
        return start(project.process(on("run", "--out", "out")), "run.log");
    }

    String read(String name) {
        try {
            return Files.readString(project.folder.resolve(name));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The rows of each of a result's segments that has any. */
    List<List<JsonNode>> segments(String result) throws IOException {
        try (Stream<Path> files = Files.list(project.folder.resolve(result).resolve("journal"))) {
            return files.sorted()
                    .map(file -> read(file.toString()).lines().map(Json::parse).toList())
                    .filter(rows -> !rows.isEmpty())
                    .toList();
        }
    }
}
