package dev.study.cli.cluster;

import static dev.study.testkit.Await.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.study.cli.Project;
import dev.study.cli.daemon.DaemonCase;
import dev.study.core.Control;
import dev.study.core.internal.io.Json;
import dev.study.core.result.Result;
import dev.study.testkit.RealTemporal;
import java.io.IOException;
import java.nio.file.Files;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** A worker that owns its daemon. {@link DaemonCase} checks after each test that none is left. */
class ClusterDaemonTest extends DaemonCase {
    private Project.Ran runOnAWorker(String study) throws IOException {
        Files.createDirectory(project.folder.resolve("store"));
        Files.createDirectories(project.folder.resolve("models"));
        project.quiz(3, study);
        String[] cluster = {
            "--temporal", RealTemporal.get().address, "--store", "store", "--task-queue", "test-" + UUID.randomUUID()
        };
        var control = new CompletableFuture<Control>();
        var worker = new Thread(() -> project.study(
                control::complete,
                Stream.concat(Stream.of("worker"), Stream.of(cluster)).toArray(String[]::new)));
        worker.start();
        try {
            return project.run(
                    Stream.concat(Stream.of("--out", "out"), Stream.of(cluster)).toArray(String[]::new));
        } finally {
            control.join().cancel();
            await(() -> !worker.isAlive());
        }
    }

    @Test
    void theDaemonsReceiptIsInItsWorkersSegmentAndNotInTheManifest() throws IOException {
        assertThat(runOnAWorker(absolute() + TINY).exits(0).faults()).isEmpty();

        JsonNode first = Json.parse(Files.readAllLines(project.folder.resolve("out/journal/000002.jsonl"))
                .get(0));
        assertThat(first.at("/data/host/provider:local/digest").asString()).isEqualTo(digest);
        assertThat(Result.manifest(project.folder.resolve("out")).host().has("provider:local"))
                .isFalse();
    }

    @Test
    void anExecutableThatChangesUnderAWorkerLeavesTheResultUnsealedForGood() throws IOException {
        String script = Files.readString(project.folder.resolve("fake_ollama.py"));
        // The daemon runs in the closure, and finds its fault and its executable by absolute paths.
        project.write("fake_ollama.py", "import os; os.chdir('" + project.folder + "')\n" + script);
        fault("replaced");

        assertThat(runOnAWorker(absolute() + TINY).exits(1).err()).contains("worker ", "(digest)");

        assertThat(project.folder.resolve("out/seal.json")).doesNotExist();
        assertThat(project.study("resume", "out", "--close").exits(1).err()).contains("run the study again");
    }

    private String absolute() {
        return owned("", "").replace("fake_ollama.py", "\"" + project.folder.resolve("fake_ollama.py") + "\"");
    }
}
