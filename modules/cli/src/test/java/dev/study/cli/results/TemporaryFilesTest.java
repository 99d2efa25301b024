package dev.study.cli.results;

import static org.assertj.core.api.Assertions.assertThat;

import dev.study.cli.Project;
import dev.study.testkit.ModelServer;
import dev.study.testkit.Slow;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@EnabledOnOs(OS.LINUX)
@Timeout(120)
@Slow
class TemporaryFilesTest {
    private final Project project;
    private final Path temporary;
    private final CompletableFuture<Process> running = new CompletableFuture<>();

    TemporaryFilesTest(@TempDir Path folder) throws IOException {
        project = new Project(folder);
        temporary = Files.createDirectory(folder.resolve("tmp"));
    }

    private void runUntilKilled() throws IOException, InterruptedException {
        ProcessBuilder builder = project.process("run", "study.yaml");
        builder.command().add(1, "-Djava.io.tmpdir=" + temporary);
        running.complete(builder.redirectOutput(ProcessBuilder.Redirect.DISCARD).start());
        assertThat(running.join().waitFor()).isEqualTo(137);
    }

    @Test
    void aKilledRunLeavesNoScenarios() throws IOException, InterruptedException {
        try (var server = new ModelServer(request -> {
            running.join().destroyForcibly().onExit().join();
            return ModelServer.quiz(request);
        })) {
            project.quiz(1, server.arm());
            runUntilKilled();
        }

        assertThat(temporary).isEmptyDirectory();
    }

    @Test
    void aKilledGradingLeavesNothingOnceTheWatchdogHasEnded() throws IOException, InterruptedException {
        project.write("grade.sh", "cat > row.json; kill -9 $PPID");
        project.quiz(1, "arms: {a: {recorded: x}}\ncriteria: [{id: c, assertion: {command: [sh, grade.sh]}}]");

        runUntilKilled();

        while (temporary.toFile().list().length > 0) {
            Thread.sleep(20);
        }
        assertThat(project.stored("tmp")).isEmpty();
    }
}
