package dev.study.adapter;

import static dev.study.testkit.VectorClients.location;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.study.testkit.Slow;
import dev.study.testkit.VectorClients;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

@Slow
class WorkerProtocolTest {
    private static final JsonMapper JSON = JsonMapper.shared();

    @TempDir
    Path classes;

    private Map<String, List<String>> clients() {
        List<String> java = List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-cp",
                location(StudyAdapter.class) + ":" + location(JsonParser.class),
                "dev.study.adapter.internal.AdapterMain",
                "VectorAdapter",
                "--entry",
                VectorClients.compileJava(classes, StudyAdapter.class));
        return new TreeMap<>(Map.of("python", VectorClients.python(), "node", VectorClients.node(), "java", java));
    }

    @TestFactory
    Stream<DynamicTest> everyClientPassesTheSameVectors() throws IOException {
        JsonNode vectors = JSON.readTree(Files.readAllBytes(VectorClients.FOLDER.resolve("vectors.json")));
        return clients().entrySet().stream()
                .flatMap(client -> vectors.propertyStream()
                        .map(vector -> DynamicTest.dynamicTest(
                                client.getKey() + ": " + vector.getKey(),
                                () -> play(client.getValue(), vector.getValue()))));
    }

    private static void play(List<String> client, JsonNode steps) throws Exception {
        var builder = new ProcessBuilder(client);
        builder.environment().put("STUDY_WORKER", "trial");
        Process worker = builder.start();
        CompletableFuture.delayedExecutor(1, TimeUnit.MINUTES).execute(worker::destroyForcibly);
        try (BufferedReader frames = worker.inputReader(UTF_8)) {
            for (JsonNode step : steps) {
                if (step.has("study")) {
                    worker.getOutputStream()
                            .write((JSON.writeValueAsString(step.path("study")) + "\n").getBytes(UTF_8));
                    worker.getOutputStream().flush();
                } else {
                    String line = frames.readLine();
                    assertThat(line).as("%s, for %s", client, step).isNotNull();
                    assertThat(step.path("worker").equals(WorkerProtocolTest::compare, JSON.readTree(line)))
                            .as("%s sent %s for %s", client, line, step)
                            .isTrue();
                }
            }
            worker.getOutputStream().close();
            assertThat(frames.readLine()).isNull();
            assertThat(worker.waitFor()).isZero();
        } finally {
            worker.destroyForcibly();
        }
    }

    /** Text that starts with * stands for any that ends like the rest of it. */
    private static int compare(JsonNode expected, JsonNode sent) {
        boolean open = expected.isString() && expected.stringValue().startsWith("*") && sent.isString();
        return (open ? sent.stringValue().endsWith(expected.stringValue().substring(1)) : expected.equals(sent))
                ? 0
                : 1;
    }
}
