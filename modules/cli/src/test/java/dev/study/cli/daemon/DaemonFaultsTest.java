package dev.study.cli.daemon;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.study.cli.Project.Ran;
import dev.study.core.Cause;
import dev.study.core.Role;
import dev.study.core.internal.io.Sha256;
import dev.study.testkit.ModelServer;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DaemonFaultsTest extends DaemonCase {
    /** The message of a run that is refused before it has a result. */
    private String refused(String study, int exit) {
        project.quiz(2, study);
        String message = project.run("--out", "out").exits(exit).err();
        assertThat(project.folder.resolve("out")).doesNotExist();
        return message;
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            http://127.0.0.1:\\d+ | http://127.0.0.1:11434 | 11434
            127.0.0.1            | localhost              | 127.0.0.1:PORT
            executable: "[^"]+"  | executable: ollama     | absolute
            digest: \\w+          | digest: abc            | SHA-256
            tiny: a+             | tiny: latest           | SHA-256
            version: 0.24.0,     | ''                     | version
            pins: .tiny: a+.,    | ''                     | no pin
            wire: ollama         | wire: openai           | wire ollama
            arms:                | 'concurrency: 2\\narms:' | unload: series
            """)
    void checkFindsABadDeclarationWithoutStartingAnything(String from, String to, String said) {
        project.quiz(1, (owned("", "") + TINY).replaceFirst(from, to.replace("\\n", "\n")));

        assertThat(project.study("check", "study.yaml").exits(64).err()).contains("(invalid)", "study.yaml:", said);
        assertThat(project.folder.resolve("environment")).doesNotExist();
    }

    @Test
    void overlappingTrialsAskedForByFlagAreRefused() {
        project.quiz(2, owned("", "") + TINY);

        assertThat(project.run("--concurrency", "2").exits(64).err()).contains("(invalid)", "unload: series");
        assertThat(project.folder.resolve("environment")).doesNotExist();
    }

    @Test
    void aPortInUseIsRefusedAndItsOwnerIsAskedNothing() {
        ModelServer stranger = serve(ModelServer::quiz);

        assertThat(refused(owned("", "").replace(url, stranger.url()) + TINY, 1))
                .contains("(occupied)");
        assertThat(stranger.requests).isEmpty();
    }

    @Test
    void anExecutableThatIsNotTheDeclaredFileIsNeverRun() throws IOException {
        assertThat(refused(owned("", "").replace(digest, "0".repeat(64)) + TINY, 1))
                .contains("(digest)", digest);

        executable = Files.createSymbolicLink(project.folder.resolve("link"), executable);
        assertThat(refused(owned("", "") + TINY, 1)).contains("(digest)", "is a link");

        install("#!/bin/sh\ntouch environment\n");
        assertThat(refused(owned("", "") + TINY, 1)).contains("(digest)", "is a script");

        install("touch environment\n");
        assertThat(refused(owned("", "") + TINY, 1)).contains("(spawn)");
        assertThat(project.folder.resolve("environment")).doesNotExist();
    }

    private void install(String text) throws IOException {
        executable = project.write("script", text);
        digest = Sha256.of(executable);
        assertThat(executable.toFile().setExecutable(true)).isTrue();
    }

    @Test
    void aFileThatMayNotBeRunCannotBeLaunched() {
        assertThat(executable.toFile().setExecutable(false, false)).isTrue();

        assertThat(refused(owned("", "") + TINY, 1)).contains("(spawn)");
    }

    @ParameterizedTest
    @CsvSource({
        "exits, (owner), no room",
        "upgraded, (version), 0.25.0",
        "moved, (model), bbbb",
        "garbled, (metadata), <html>",
        "huge, (metadata), 1 MiB"
    })
    void aStartThatFailsIsRefusedWithItsCode(String fault, String code, String said) {
        fault(fault);

        assertThat(refused(owned("", "") + TINY, 1)).contains("provider local: " + code, said);
    }

    @Test
    void aDaemonThatNeverAnnouncesItselfIsAskedNothing() throws IOException {
        fault("silent");

        assertThat(refused(owned(", readiness: 1s", "") + TINY, 1)).contains("(readiness)");
        assertThat(requests()).isEmpty();
    }

    @Test
    void ctrlCDuringTheStartStopsTheDaemon() throws Exception {
        fault("silent");
        project.quiz(2, owned("", "") + TINY);
        ProcessBuilder launch = project.process("execute", "study.yaml", "--out", "out");
        // A build that runs in the background hands down an ignored SIGINT.
        launch.command().addAll(0, List.of("env", "--default-signal=INT"));
        Process study = launch.start();
        try {
            while (!Files.exists(project.folder.resolve("environment"))) {
                assertThat(study.waitFor(20, TimeUnit.MILLISECONDS)).isFalse();
            }
            new ProcessBuilder("sh", "-c", "kill -INT " + study.pid()).start().waitFor();

            assertThat(study.waitFor()).isEqualTo(130);
            assertThat(new String(study.getErrorStream().readAllBytes(), UTF_8)).contains("(aborted)");
            assertThat(project.folder.resolve("out")).doesNotExist();
        } finally {
            study.destroyForcibly();
        }
    }

    @Test
    void aModelThatStaysLoadedEndsTheSeriesBeforeItIsAskedAnything() throws IOException {
        fault("stuck");

        run(2, owned(", readiness: 6s", "") + TINY, 1);

        assertThat(failure().message()).contains("(unload)");
        assertThat(failure().role()).isEqualTo(Role.METADATA);
        assertThat(trials).map(trial -> trial.attempt().executed()).containsExactly(true, false);
        assertThat(requests()).doesNotContain("/api/chat");
    }

    @Test
    void aDaemonThatIgnoresTheRequestToEndIsKilled() {
        fault("stubborn");

        assertThat(run(1, owned(", grace: 50", "") + TINY, 0).counts("a")).containsExactly(1, 0, 0);
    }

    @Test
    void anExecutableReplacedDuringUseLeavesAResultThatCannotBeSealed() {
        fault("replaced");
        project.quiz(1, owned("", "") + TINY);

        assertThat(project.run("--out", "out").exits(1).err()).contains("(digest)", "changed while it was in use");
        assertThat(project.study("resume", "out", "--close").exits(1).err()).contains("(digest)");
        assertThat(project.folder.resolve("out/seal.json")).doesNotExist();
    }

    @Test
    void aPinThatMovesFailsItsTrialAndEndsTheSeries() {
        fault("moves");

        Ran ran = run(3, owned("", "") + TINY, 1);

        assertThat(ran.counts("a")).containsExactly(1, 0, 2);
        assertThat(trials.get(1).attempt().failure().message()).contains("(model)");
        assertThat(trials.get(2).attempt().executed()).isFalse();
    }

    @Test
    void aPinThatMovesIsNotHiddenByTheArmsOwnFailure() {
        fault("moves while capped");
        project.quiz(2, owned("", "") + TINY);

        assertThat(project.run("--out", "out").exits(1).err()).contains("(model)", "cannot be sealed");
    }

    @ParameterizedTest
    @CsvSource({"calls: 8, calls", "bytes: 700, bytes"})
    void aSpentMetadataBudgetEndsTheSeriesAndIsNoFaultOfTheArm(String limit, String what) {
        run(2, owned("", ", metadata: {" + limit + "}") + TINY, 1);

        assertThat(failure().cause()).isEqualTo(Cause.CAPACITY);
        assertThat(failure().stop().id()).isEqualTo("Series metadata " + what);
        assertThat(failure().armsOwn()).isFalse();
        assertThat(trials.get(1).attempt().executed()).isFalse();
    }

    @Test
    void theMetadataBudgetCutsASlowCallShort() {
        fault("slow to unload");
        project.quiz(1, owned("", ", metadata: {duration: 1400}") + TINY);

        assertThat(project.run().exits(1).err()).contains("(metadata)", "metadata.duration");
    }

    @Test
    void aContextAboveTheModelsOwnIsRefused() {
        assertThat(refused(owned("", "") + TINY + "room: {context: 4097}", 64)).contains("4097", "4096");
    }

    @Test
    void aModelThatIsNotPinnedIsRefused() throws IOException {
        assertThat(refusal(owned("", "") + "arms: {a: {model: local/other}}")).contains("(model)", "not pinned");

        run(
                2,
                owned("", "") + "arms: {a: {provider: local, command: [python3, asker.py, '{\"model\": \"other\"}']}}",
                1);

        assertThat(failure().message()).contains("(model)", "not pinned");
        assertThat(requests()).doesNotContain("/api/chat");
    }
}
