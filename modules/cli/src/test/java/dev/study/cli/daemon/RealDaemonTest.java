package dev.study.cli.daemon;

import static org.assertj.core.api.Assertions.assertThat;

import dev.study.cli.Project.Ran;
import dev.study.cli.evaluator.EvaluationCase;
import dev.study.core.internal.io.Json;
import dev.study.core.result.Result;
import dev.study.testkit.Adder;
import dev.study.testkit.ModelServer;
import dev.study.testkit.NeedsSandbox;
import dev.study.testkit.RealOllama;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import tools.jackson.databind.JsonNode;

/** Owns a real Ollama, on a copy of the store of another that runs beside it and must be left alone. */
class RealDaemonTest extends DaemonCase {
    private RealOllama neighbour;
    private String block;

    @BeforeAll
    static void requireOllama() {
        RealOllama.get();
    }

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

    @Test
    @ExtendWith(NeedsSandbox.class)
    void anEvaluationOwnsADaemonForItsJudge() {
        JsonNode decision = judgedOn(block, "owned").exits(0).json();

        assertThat(decision.path("judgment").stringValue()).isEqualTo("pass");
        assertThat(project.stored("owned")).contains("local/tiny", "eval_duration");
    }

    @Test
    @ExtendWith(NeedsSandbox.class)
    void anEvaluationHoldsAServerThatItDoesNotOwnToItsPins() {
        Matcher pin = Pattern.compile("tiny:latest\"?: \"?(\\p{XDigit}{64})").matcher(block);
        assertThat(pin.find()).as(block).isTrue();
        String pinned = "providers: {local: {wire: ollama, url: \"" + neighbour.url() + "\", pins: {tiny: %s}}}\n";

        judgedOn(pinned.formatted(pin.group(1)), "pinned").exits(0);

        Ran moved = judgedOn(pinned.formatted(PIN), "moved").exits(2);
        assertThat(moved.out()).contains("(model)");
        assertThat(project.stored("moved")).doesNotContain("eval_duration");
    }

    /** Evaluates a delivery by a judge whose proposal is what the model of the provider {@code local} writes. */
    private Ran judgedOn(String providers, String out) {
        project.write("SPEC.md", "It prints the sum.");
        project.write("delivery/add.sh", "echo 42");
        project.write("proposal.json", Json.string(Adder.proposal("pass", "obs:1")));
        project.write("judge.py", """
                import json, os, sys, urllib.request
                body = {"model": "tiny", "prompt": "Judge", "stream": False, "options": {"num_thread": 1},
                        "format": {"const": json.load(open(sys.argv[1]))}}
                reply = urllib.request.urlopen(os.environ["OLLAMA_HOST"] + "/api/generate", json.dumps(body).encode())
                print(json.load(reply)["response"])
                """);
        project.write("manifest.yaml", EvaluationCase.HEAD + providers + """
                process: [{argv: [sh, add.sh]}]
                agents:
                  judge: {command: [python3, judge.py, proposal.json], provider: local, room: {context: 2048}}
                """);
        return project.study("evaluate", "manifest.yaml", out);
    }
}
