package dev.study.cli.cluster;

import static dev.study.testkit.Await.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.study.adapter.StudyAdapter;
import dev.study.core.Control;
import dev.study.core.TrialId;
import dev.study.core.result.Result;
import dev.study.testkit.ModelServer;
import dev.study.testkit.RealTemporal;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ClusterFaultsTest extends ClusterCase {
    private static final String TWO_GOALS =
            "goals: [{id: first, input: \"F{{q}}\"}, {id: last, input: \"{{q}}\"}]\nroom: {output: 40}\n";

    private final CountDownLatch held = new CountDownLatch(1);
    private final CountDownLatch released = new CountDownLatch(1);

    /** Holds back its reply to the second goal of the third scenario, the first time. */
    private ModelServer holding() {
        var first = new AtomicBoolean(true);
        return serve(request -> {
            if (request.prompt().equals("Q2") && first.getAndSet(false)) {
                held.countDown();
                released.await();
            }
            return ModelServer.quiz(request);
        });
    }

    @Test
    void anOutageThatOutlastsThePatienceLeavesARunToResumeEvenTooSoon() {
        var down = new AtomicBoolean(true);
        ModelServer model = serve(request -> down.get() && !request.prompt().equals("Q0")
                ? ModelServer.Answer.error(502, "down")
                : ModelServer.quiz(request));
        project.quiz(3, model.provider("openai", ", patience: 200ms") + ARM + "concurrency: 1");
        worker(1);

        assertThat(project.run(on("--out", "out")).exits(1).err()).contains("patience", "study resume");
        assertThat(project.study(on("resume", "out")).exits(1).err()).contains("patience");
        down.set(false);

        project.study(on("resume", "out")).exits(0);
        project.study("grade", "out").exits(0);
        assertThat(project.study("report", "out", "--format", "json").counts("a"))
                .containsExactly(3, 0, 0);
    }

    private static long asked(ModelServer model, String prompt) {
        return model.requests.stream()
                .filter(request -> request.prompt().equals(prompt))
                .count();
    }

    /** The cut-off trial was started twice, paid once for its stored reply, and its lost request stands at its ceiling. */
    private void assertResumedOnce(ModelServer model, int trials) {
        assertThat(List.of(asked(model, "FQ2"), asked(model, "Q2"))).containsExactly(1L, 2L);
        assertThat(model.requests).hasSize(2 * trials + 1);
        try (Result result = project.open("out")) {
            var trial = new TrialId(1, 3, 1);
            assertThat(result.history(trial).starts()).isEqualTo(2);
            assertThat(result.trial(trial).attempt().diverged()).isFalse();
            assertThat(result.trial(trial).calls())
                    .hasSize(3)
                    .filteredOn(call -> call.usage().tokens() == null)
                    .singleElement()
                    .satisfies(call -> assertThat(call.charged().tokens())
                            .isEqualTo(call.admission().ceiling().tokens()));
            assertThat(result.trials())
                    .allMatch(id -> result.attempt(id).orElseThrow().completed());
        }
    }

    @Test
    void aKilledWorkersTrialIsResumedByAnother() throws Exception {
        ModelServer model = holding();
        project.quiz(8, model.arm() + TWO_GOALS + "concurrency: 1");
        Process victim = workerProcess(1);
        Process run = coordinator();

        held.await();
        victim.destroyForcibly().waitFor();
        worker(1);

        assertThat(run.waitFor()).as(read("run.log")).isZero();
        assertThat(read("run.log")).contains("was lost");
        assertResumedOnce(model, 8);
        assertThat(segments("out").stream()
                        .map(rows -> rows.get(0).at("/data/worker").asString()))
                .hasSize(2)
                .doesNotHaveDuplicates();
    }

    @Test
    void aWorkerThatIsPausedPastItsHeartbeatAddsNothingAndSendsNothingWhenItGoesOn() throws Exception {
        ModelServer model = holding();
        project.quiz(8, model.arm() + TWO_GOALS.replace("]", ", {id: after, input: \"{{q}}\"}]") + "concurrency: 1");
        Process sleeper = workerProcess(1);
        Process run = coordinator();
        held.await();
        signal("STOP", sleeper);
        released.countDown();
        Control other = worker(1);
        assertThat(run.waitFor()).as(read("run.log")).isZero();
        other.cancel();
        String sealed = project.stored("out");
        int requests = model.requests.size();

        signal("CONT", sleeper);
        project.quiz(1, "arms: {a: {recorded: \"{{a}}\"}}");

        // With its one slot, it takes new work only when it is done with the old.
        assertThat(project.run(on()).exits(0).counts("a")).containsExactly(1, 0, 0);
        assertThat(model.requests).hasSize(requests).hasSize(3 * 8 + 1);
        assertThat(project.stored("out")).isEqualTo(sealed);
    }

    private static void signal(String name, Process process) throws Exception {
        assertThat(new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid())
                        .start()
                        .waitFor())
                .isZero();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aKilledCoordinatorIsResumedWithWhatItsWorkersHadDone(boolean onTheCluster) throws Exception {
        ModelServer model = holding();
        project.quiz(8, model.arm() + TWO_GOALS + "concurrency: 1");
        worker(2);
        Process run = coordinator();

        held.await();
        run.destroyForcibly().waitFor();
        Files.move(project.folder.resolve("store"), project.folder.resolve("away"));
        assertThat(project.study("resume", "out").exits(1).err()).contains("ran on a cluster");
        Files.move(project.folder.resolve("away"), project.folder.resolve("store"));
        project.study(onTheCluster ? on("resume", "out") : new String[] {"resume", "out"})
                .exits(0);

        assertResumedOnce(model, 8);
        try (Stream<Path> left = Files.walk(project.folder.resolve("store"))) {
            assertThat(left).noneMatch(path -> path.toString().contains("journal"));
        }
    }

    @Test
    void aServerThatRestartsAndForgetsEverythingCostsNoTrial() throws Exception {
        ModelServer model = holding();
        // Enough that a batch is still to be sent when the server goes.
        project.quiz(40, model.arm() + TWO_GOALS + "concurrency: 2");
        try (var own = new RealTemporal(project.folder)) {
            temporal = own;
            Control worker = worker(1);
            Process run = coordinator();
            held.await();

            own.kill();
            released.countDown();
            await(() -> read("run.log").contains("takes no work just now"));
            own.start();

            assertThat(run.waitFor()).as(read("run.log")).isZero();
            worker.cancel();
        }
        assertThat(model.requests).hasSize(80);
        project.study("verify", "out").exits(0);
    }

    @Test
    void withNoFitWorkerTheCoordinatorSaysWhyAndGoesOnWaiting() throws Exception {
        ModelServer model = serve(ModelServer::quiz);
        project.quiz(
                3,
                model.provider("openai", ", keyEnv: LAB_KEY")
                        + "arms: {a: {model: lab/a}}\nbounds: {series: {duration: 5s}}");
        Process run = coordinator();
        await(() -> read("run.log").contains("no worker"));

        ProcessBuilder other = project.process(on("worker"));
        int classpath = other.command().indexOf("-cp") + 1;
        other.command().set(classpath, anotherBuild() + ":" + other.command().get(classpath));
        Process stranger = start(other, "stranger.log");
        await(() -> read("run.log").contains("has another build"));
        stranger.destroy();
        assertThat(stranger.waitFor()).isZero();
        assertThat(read("stranger.log")).contains("another build");

        Control keyless = worker(1);
        await(() -> read("run.log").contains("LAB_KEY"));
        keyless.cancel();

        Path dataset = project.folder
                .resolve("store")
                .resolve(Result.manifest(project.folder.resolve("out")).id())
                .resolve("closure/files/quiz.csv");
        String rows = Files.readString(dataset);
        Files.writeString(dataset, rows.replace("Q1", "Q9"));
        Control wary = worker(1, Map.of("LAB_KEY", "sk-0123456789"));
        await(() -> read("run.log").contains("quiz.csv was changed"));
        wary.cancel();
        assertThat(model.requests).isEmpty();

        Files.writeString(dataset, rows);
        worker(1, Map.of("LAB_KEY", "sk-0123456789"));
        assertThat(run.waitFor()).as(read("run.log")).isZero();
        assertThat(model.requests).hasSize(3);
    }

    /** A copy of one of Study's modules, with one more file. */
    private Path anotherBuild() throws Exception {
        Path module = Path.of(StudyAdapter.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
        Path copy = project.folder.resolve("other.jar");
        if (Files.isDirectory(module)) {
            assertThat(java.util.spi.ToolProvider.findFirst("jar")
                            .orElseThrow()
                            .run(System.out, System.err, "cf", copy.toString(), "-C", module.toString(), "."))
                    .isZero();
        } else {
            Files.copy(module, copy);
        }
        try (FileSystem jar = FileSystems.newFileSystem(copy)) {
            Files.writeString(jar.getPath("patch.txt"), "another");
        }
        return copy;
    }
}
