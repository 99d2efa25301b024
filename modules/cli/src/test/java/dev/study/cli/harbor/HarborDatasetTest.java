package dev.study.cli.harbor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.study.cli.Project;
import dev.study.core.TrialId;
import dev.study.core.result.Result;
import dev.study.process.internal.ExecutableFinder;
import dev.study.process.internal.container.ContainerEngine;
import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Reading tasks, with a script for an engine that holds every image and starts none. */
class HarborDatasetTest extends TaskCase {
    private static final String SOLUTION = "arms: {one: {solution: true}}";

    @BeforeEach
    void makeEngine() {
        var script = project.write("bin/podman", """
                #!/bin/sh
                echo "$*" >>"$0.log"
                case $1 in image) echo '[{"Id": "abc"}]' ;; run) exit 125 ;; build) echo step 2 failed >&2; exit 1 ;; esac
                """);
        script.toFile().setExecutable(true);
        ExecutableFinder.awaitWritten();
        project.environment.put(ContainerEngine.VARIABLE, script.toString());
    }

    private String refusal() {
        return project.study("check").exits(64).err();
    }

    private JsonNode checked() {
        return project.study("check").exits(0).json();
    }

    @Test
    void whatCannotBeHonouredIsRefusedByNameBeforeAnyImageIsFetched() {
        task("a-gpu", ENVIRONMENT + "gpus = 1", SOLVE, SOLVED);
        task("compose", ENVIRONMENT, SOLVE, SOLVED);
        project.write("tasks/compose/environment/docker-compose.yaml", "");
        task("windows", ENVIRONMENT + "os = 'windows'", SOLVE, SOLVED);
        task("torn", "[agent]\n\ntimeout_sec = = 1", SOLVE, SOLVED);
        task("crlf", ENVIRONMENT, SOLVE, SOLVED);
        project.write("tasks/crlf/tests/test.sh", "#!/bin/bash\r\n");
        task("sound", ENVIRONMENT, SOLVE, SOLVED);
        declare("", SOLUTION);

        assertThat(refusal())
                .contains("\"a-gpu\" needs GPUs", "\"compose\" needs Docker Compose", "\"windows\" needs Windows")
                .contains("tasks/torn/task.toml:3: the file is not TOML", "Windows line ends", "skip: [compose]");
        assertThat(project.folder.resolve("bin/podman.log")).doesNotExist();

        declare(", skip: [a-gpu, compose, windows, torn, crlf]", SOLUTION);
        assertThat(checked().path("trials").asInt()).isEqualTo(1);
    }

    @Test
    void theNetworkIsOpenOnlyWhereTheTaskWantsItAndTheStudyAllowsIt() throws IOException {
        task("closed", ENVIRONMENT, SOLVE, SOLVED);
        task("wanting", "[environment]\ndocker_image = 'base'\ncpus = 1\nmemory = '1.5G'", SOLVE, SOLVED);
        declare("", SOLUTION);
        assertThat(refusal()).contains("\"wanting\" wants the network");

        declare("", SOLUTION + "\ncontainer: {network: open}\nconcurrency: 1");
        assertThat(project.run().counts("one")).containsExactly(0, 0, 2);

        var runs = Files.readAllLines(project.folder.resolve("bin/podman.log")).stream()
                .filter(line -> line.startsWith("run "))
                .toList();
        assertThat(runs.get(0)).contains("--network=none");
        assertThat(runs.get(1)).doesNotContain("--network").contains("--cpus=1 ", "--memory=1610612736");
    }

    @Test
    void aTaskWhoseImageCannotBeBuiltRefusesTheStudy() {
        task("unbuilt", "[environment]\nallow_internet = false", SOLVE, SOLVED);
        project.write("tasks/unbuilt/environment/Dockerfile", "FROM scratch\n");
        declare("", SOLUTION);

        assertThat(refusal()).contains("\"unbuilt\" is not ready", "step 2 failed");
    }

    @Test
    void aTaskReadsNothingElseOfThisMachine() throws IOException {
        project.environment.put("PRIVATE", "not for the task");
        task("variable", ENVIRONMENT + "[verifier.env]\nKEY = '${PRIVATE}'", SOLVE, SOLVED);
        task("link", ENVIRONMENT, SOLVE, SOLVED);
        Files.createSymbolicLink(project.folder.resolve("tasks/link/tests/mine"), project.write("mine", ""));
        declare("", SOLUTION);

        assertThat(refusal()).contains("reads the variable \"PRIVATE\"", "\"tests/mine\" leads out of its task");
    }

    @Test
    void anArmThatCannotActOrWouldSeeTheTestsIsRefused() {
        task("one", ENVIRONMENT, SOLVE, SOLVED);
        declare("", "arms: {talker: {script: [Done]}}");
        assertThat(refusal()).contains("\"talker\" cannot act in a task's container");

        declare("", "arms: {one: {tools: [bash], script: [Done], runtime: {readPaths: [tasks/one/tests]}}}");
        assertThat(project.run().exits(64).err()).contains("would show the arm");
    }

    @Test
    void theInstructionIsTheInputAndItsTimeIsNotCutByADefault() {
        task(
                "long",
                "\uFEFF[metadata]\r\nlevel = 'hard'\r\n[agent]\r\ntimeout_sec = 7200.0\r\n" + ENVIRONMENT,
                SOLVE,
                SOLVED);
        project.write("tasks/long/instruction.md", "<!-- harbor-canary GUID 1 -->\r\n\r\n# Do {{this}}\r\n");
        task("other", "[metadata]\nlevel = 'easy'\n" + ENVIRONMENT + "gpus = 1", SOLVE, SOLVED);
        declare(", where: {level: hard}", SOLUTION);
        Project.Ran ran = project.run("--out", "out");

        assertThat(ran.counts("one")).containsExactly(0, 0, 1);
        try (Result result = project.open("out")) {
            assertThat(result.scenario(new TrialId(1, 1, 1))
                            .goals()
                            .get(0)
                            .input()
                            .asString())
                    .isEqualTo("# Do {{this}}\n");
            assertThat(result.manifest().bounds().goal().duration()).isEqualTo(7_200_000);
        }
    }

    @Test
    void testsEnterTheFingerprintOnlyWhereTheyCannotRunAgain() {
        for (String mode : new String[] {"snapshot", "services"}) {
            declare(", verify: " + mode, SOLUTION);
            task("one", ENVIRONMENT, SOLVE, SOLVED);
            JsonNode before = checked().path("fingerprint");
            task("one", ENVIRONMENT, SOLVE, SOLVED + "true");

            assertThat(checked().path("fingerprint").equals(before)).as(mode).isEqualTo(mode.equals("snapshot"));
        }
    }
}
