package dev.study.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.study.testkit.Slow;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Slow
class DoctorTest {
    @Test
    void saysWhatIsThereWhatItUnlocksAndHowToGetTheRest(@TempDir Path folder) {
        var project = new Project(folder);
        project.write("bin/node", "#!/bin/sh\necho v18.19.0\n").toFile().setExecutable(true);
        project.environment.put("PATH", folder.resolve("bin").toString());

        assertThat(project.study("doctor").exits(0).out())
                .contains(
                        "Node: installed, but not usable (18.19.0",
                        "Chromium: not installed",
                        "sudo apt-get install chromium",
                        "unlocks: local models");
        assertThat(project.study("doctor", "--format", "json").json().findValuesAsString("name"))
                .containsExactly("bubblewrap", "socat", "container engine", "Chromium", "Node", "Ollama");
    }

    @Test
    void onAnotherSystemASandboxedArmIsRefused(@TempDir Path folder) throws Exception {
        var project = new Project(folder);
        project.quiz(1, "arms: {one: {command: [cat], sandbox: true}}");
        ProcessBuilder command = project.process("run", "--out", "out").redirectErrorStream(true);
        command.command().add(1, "-Dos.name=Mac OS X");
        command.command().add(1, "-Djdk.lang.Process.launchMechanism=posix_spawn");
        Process process = command.start();

        assertThat(process.getInputStream().readAllBytes()).asString(UTF_8).contains("works only on Linux");
        assertThat(process.waitFor()).isEqualTo(64);
        assertThat(folder.resolve("out")).doesNotExist();
    }
}
