package dev.study.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.study.cli.Project.Ran;
import dev.study.core.internal.io.Json;
import dev.study.core.result.Result;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Owns a real Ollama, on a copy of the store of another that runs beside it and must be left alone. */
class RealDaemonTest extends DaemonCase {
    private RealOllama neighbour;
    private String block;

    @BeforeEach
    void pin() throws IOException {
        neighbour = RealOllama.get();
        Path store = project.folder.resolve("store: #1");
        try (Stream<Path> files = Files.walk(neighbour.store())) {
            for (Path file : files.toList()) {
                Files.copy(
                        file, store.resolve(neighbour.store().relativize(file).toString()));
            }
        }
        ModelServer everyday = serve(ModelServer::quiz);
        project.environment.remove("PYTHONHOME");
        project.environment.putAll(Map.of("OLLAMA_MODELS", store.toString(), "OLLAMA_HOST", everyday.url()));

        block = project.study("pin", "ollama", "--port", String.valueOf(port))
                .exits(0)
                .out();

        assertThat(everyday.requests).isEmpty();
    }

    @AfterEach
    void theNeighbourStillAnswers() throws IOException {
        try (InputStream reply =
                URI.create(neighbour.url() + "/api/tags").toURL().openStream()) {
            assertThat(block)
                    .contains(Json.parse(reply.readAllBytes())
                            .at("/models/0/digest")
                            .stringValue());
        }
    }

    @Test
    void whatPinPrintsRunsAndEachTrialStartsCold() {
        Ran ran = run(1, block + """
                room: {context: 512, output: 16}
                arms:
                  a: {model: local/tiny, schema: {const: A0}, options: {num_thread: 1}}
                  b: {model: local/tiny:latest, schema: {const: B0}, options: {num_thread: 1}}
                """, 0);

        assertThat(ran.counts("a")).containsExactly(1, 0, 0);
        assertThat(ran.counts("b")).containsExactly(0, 1, 0);
        assertThat(ran.json().findValues("outputTokensPerSecond"))
                .isNotEmpty()
                .allMatch(rate -> rate.doubleValue() > 0);
        assertThat(metadata("run1", 1))
                .filteredOn(exchange -> exchange.route().equals("/api/ps"))
                .last()
                .satisfies(last -> assertThat(last.reply().text()).isEqualTo("{\"models\":[]}"));
        JsonNode receipt =
                Result.manifest(project.folder.resolve("run1")).host().path("provider:local");
        assertThat(block)
                .contains(
                        receipt.path("version").stringValue(),
                        receipt.path("digest").stringValue());
        assertThat(receipt.at("/models/tiny:latest/context").longValue()).isPositive();
        assertThat(ProcessHandle.of(receipt.path("pid").longValue())).isEmpty();
    }

    @Test
    void aRunnerKilledInMidReplyCostsOnlyItsTrial() {
        Ran ran = killing("runner");

        assertThat(ran.counts("a")).containsExactly(2, 0, 1);
        assertThat(ran.faults()).isEqualTo(Map.of("infrastructure", 1));
    }

    @Test
    void aDaemonKilledInMidSeriesEndsItAndLeavesNoRunner() {
        Ran ran = killing("daemon");

        assertThat(ran.counts("a")).containsExactly(1, 0, 2);
        assertThat(trials.get(1).attempt().failure().message()).contains("(owner)");
        assertThat(trials.get(2).attempt().executed()).isFalse();
    }

    private Ran killing(String victim) {
        return run(3, block + """
                room: {context: 4096, onLength: grade}
                arms: {a: {provider: local, command: [python3, killer.py, %s], env: {STORE: "%s"}}}
                """.formatted(victim, project.environment.get("OLLAMA_MODELS")), 1);
    }
}
