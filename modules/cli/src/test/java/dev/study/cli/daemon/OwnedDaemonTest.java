package dev.study.cli.daemon;

import static org.assertj.core.api.Assertions.assertThat;

import dev.study.cli.Project.Ran;
import dev.study.core.Exchange;
import dev.study.core.Role;
import dev.study.core.internal.io.Json;
import dev.study.core.result.Result;
import dev.study.testkit.ModelServer;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class OwnedDaemonTest extends DaemonCase {
    private static final List<String> CHECK = List.of("/api/version", "/api/tags", "/api/show");
    private static final List<String> UNLOAD = List.of("/api/generate", "/api/ps");

    private static List<String> joined(List<List<String>> parts) {
        return parts.stream().flatMap(List::stream).toList();
    }

    @Test
    void maintenanceIsRecordedWithItsTrialAndIsNoneOfTheArmsWork() {
        Ran ran = run(2, owned("", "") + """
                arms: {a: {model: local/Tiny:latest}, quiet: {provider: local, command: [python3, asker.py]}}
                bounds: {trial: {calls: 1}}
                criteria: [{id: one, assertion: {within: {calls: 1}}}, {id: asked, assertion: {request: "{{q}}"}}]
                """, 0);

        assertThat(ran.counts("a").subList(1, 3)).containsOnly(0);
        assertThat(calls()).hasSize(2);
        assertThat(trials).map(trial -> trial.attempt().unmetered()).containsExactly(false, true, false, true);
        assertThat(metadata("run1", 0)).map(Exchange::route).isEqualTo(joined(List.of(CHECK, CHECK, UNLOAD, CHECK)));
        assertThat(metadata("run1", 1)).map(Exchange::route).isEqualTo(joined(List.of(CHECK, UNLOAD, CHECK)));
        Exchange unload = metadata("run1", 1).get(3);
        assertThat(unload.role()).isEqualTo(Role.METADATA);
        assertThat(unload.provider()).isEqualTo("local");
        assertThat(unload.request().text()).isEqualTo(json("{'model':'tiny:latest','keep_alive':0,'stream':false}"));
        assertThat(unload.reply().text()).isEqualTo(json("{'done': true, 'done_reason': 'unload'}\n"));
        try (Result result = project.open("run1")) {
            assertThat(result.trial(result.trials().get(0)).exchanges().get())
                    .map(Exchange::route)
                    .containsExactly("/api/chat");
        }
        assertThat(project.study("show", "run1", "r1-s1-a1").exits(0).out())
                .contains("A0")
                .doesNotContain("unload");
    }

    @Test
    void aSlowUnloadUsesNoneOfTheTrialsTime() {
        fault("slow to unload");

        run(1, owned("", "") + TINY, 0);

        try (Result result = project.open("run1")) {
            assertThat(result.elapsed() - trials.get(0).attempt().duration()).isGreaterThanOrEqualTo(1499);
        }
    }

    @Test
    void unloadingOnceLetsTrialsOverlap() throws IOException {
        assertThat(run(4, owned(", unload: series", "") + TINY + "concurrency: 4", 0)
                        .counts("a"))
                .containsExactly(4, 0, 0);
        assertThat(requests()).containsOnlyOnce("/api/generate");
    }

    @Test
    void aRunIsResumedReusedAndReplayed() throws IOException {
        fault("slow to unload");
        project.quiz(2, owned("", "") + TINY);
        project.study(
                        control -> CompletableFuture.runAsync(() -> {
                            while (!Files.exists(project.folder.resolve("first/journal/000001.jsonl"))) {
                                java.util.concurrent.locks.LockSupport.parkNanos(5_000_000);
                            }
                            control.cancel();
                        }),
                        "execute",
                        "study.yaml",
                        "--out",
                        "first")
                .exits(130);
        fault("");

        project.study("resume", "first").exits(0);
        project.run("--reuse", "first", "--out", "reused").exits(0);
        List<String> asked = requests();
        Ran replayed = project.run("--replay", "reused", "--out", "replayed").exits(0);

        assertThat(asked).filteredOn("/api/chat"::equals).hasSize(2);
        assertThat(metadata("reused", 1)).isNotEmpty().isEqualTo(metadata("first", 1));
        assertThat(replayed.counts("a")).containsExactly(2, 0, 0);
        assertThat(requests()).isEqualTo(asked);
    }

    @Test
    void theDaemonGetsOurAddressAndStoreWhateverElseIsSaid() throws IOException {
        project.environment.putAll(
                Map.of("ollama_host", "x", "OLLAMA_KV_CACHE_TYPE", "q4_0", "KEPT", "1", "DROPPED", "1"));

        run(
                1,
                owned(", environment: {Ollama_Models: x, OLLAMA_NOPRUNE: null, OLLAMA_DEBUG: 1, DROPPED: null}", "")
                        + TINY,
                0);

        JsonNode given = Json.parse(Files.readString(project.folder.resolve("environment")));
        assertThat(given.propertyStream()
                        .filter(variable -> variable.getKey().matches("(?i)ollama_.*|KEPT|DROPPED"))
                        .map(variable ->
                                variable.getKey() + "=" + variable.getValue().stringValue()))
                .containsExactlyInAnyOrder(
                        "OLLAMA_HOST=127.0.0.1:" + port,
                        "OLLAMA_MODELS=" + project.folder.resolve("models"),
                        "OLLAMA_NOPRUNE=1",
                        "OLLAMA_NO_CLOUD=1",
                        "OLLAMA_DEBUG=1",
                        "KEPT=1");
    }

    @Test
    void theFingerprintFollowsDigestsAndNotPlaces() {
        String study = owned(", environment: {OLLAMA_TMPDIR: " + project.folder + "/tmp}", "") + TINY;
        String first = fingerprint(study);

        assertThat(fingerprint(study.replace(project.folder.toString(), "/elsewhere")
                        .replace(url, ModelServer.closedAddress())))
                .isEqualTo(first);
        assertThat(List.of(
                        first,
                        fingerprint(study.replace(PIN, "b".repeat(64))),
                        fingerprint(study.replace(digest, "b".repeat(64))),
                        fingerprint(study.replace("0.24.0", "0.25.0")),
                        fingerprint(study.replace("OLLAMA_TMPDIR", "OLLAMA_OTHER"))))
                .doesNotHaveDuplicates();
    }

    private String fingerprint(String study) {
        project.quiz(1, study);
        return project.study("check", "study.yaml")
                .exits(0)
                .json()
                .path("fingerprint")
                .stringValue();
    }

    @Test
    void aBundlesProfileOwnsADaemon() throws IOException {
        project.write(
                "studies/memory/study.json",
                json(
                        "{'name': 'memory', 'driver': 'desk', 'arms': ['a'], 'scenarios': ['one'], 'rubric': 'rubric.json'}"));
        project.write(
                "studies/memory/rubric.json", json("{'criteria': [{'id': 'right', 'assertion': {'equals': 'A0'}}]}"));
        project.write(
                "studies/desk/scenarios/one.json", json("{'id': 'one', 'goals': [{'id': 'answer', 'input': 'Q0'}]}"));
        project.write("home/fault", "");
        project.environment.put("OLLAMA_MODELS", "/usual/store");
        project.write("studies/desk/adapter.json", json("{'command': ['python3', 'asker.py', '{}']}"));
        Files.move(project.folder.resolve("asker.py"), project.folder.resolve("studies/desk/asker.py"));
        project.write("studies/desk/profiles/local.json", json("""
                {'name': 'local', 'provider': {'url': '%s', 'model': 'tiny', 'digest': {'model': '%s'}, 'daemon':
                 {'executable': '%s', 'digest': '%s', 'version': '0.24.0', 'models': ['tiny'], 'workspace': 'home', 'drain': 50,
                  'metadata': {'timeout': '20s'}, 'arguments': ['../fake_ollama.py']}}}
                """.formatted(url, PIN, executable, digest)));

        assertThat(project.study("run", "memory", "--format", "json", "--out", "out")
                        .exits(0)
                        .counts("a"))
                .containsExactly(1, 0, 0);
        assertThat(Result.manifest(project.folder.resolve("out"))
                        .host()
                        .at("/provider:ollama/digest")
                        .stringValue())
                .isEqualTo(digest);
        assertThat(project.folder.resolve("home/environment")).content().contains("/usual/store");
    }
}
