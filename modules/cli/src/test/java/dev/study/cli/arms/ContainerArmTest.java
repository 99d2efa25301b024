package dev.study.cli.arms;

import static dev.study.cli.arms.BuiltInToolsTest.bash;
import static org.assertj.core.api.Assertions.assertThat;

import dev.study.cli.Project;
import dev.study.process.internal.container.ContainerEngine;
import dev.study.testkit.Await;
import dev.study.testkit.ModelServer;
import dev.study.testkit.RealPodman;
import dev.study.testkit.Slow;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Slow
class ContainerArmTest {
    private static final String IMAGE = RealPodman.IMAGE;

    private Project project;

    @BeforeEach
    void makeProject(@TempDir Path folder) {
        project = new Project(folder);

        project.environment.putAll(RealPodman.environment());
    }

    /** Other tests share the engine, so this one's containers are known by the file that they mount. */
    private boolean hasContainer() {
        try {
            return ContainerEngine.find(project.environment)
                    .orElseThrow()
                    .call(Duration.ofMinutes(1), "ps", "--all", "--no-trunc", "--format", "{{.Mounts}}")
                    .contains(project.folder.toString());
        } catch (IOException e) {
            throw new AssertionError(e);
        }
    }

    @AfterEach
    void noContainerIsLeft() {
        if (project.environment.containsKey(ContainerEngine.VARIABLE)) {
            assertThat(hasContainer()).isFalse();
        }
    }

    @Test
    void aProgramReachesOnlyTheGatewayAndItsFilesAreTestedInAnotherContainer() throws IOException {
        try (var server = new ModelServer(ModelServer::quiz)) {
            project.write("start/given", "given ");
            project.write("agent.py", """
                    import json, os, sys, urllib.request
                    def ask(base):
                        body = json.dumps({"model": "m", "messages": [{"role": "user", "content": "Q0"}]}).encode()
                        request = urllib.request.Request(base + "/chat/completions", body, {"content-type": "application/json"})
                        return json.load(urllib.request.urlopen(request))["choices"][0]["message"]["content"]
                    open("made", "w").write(open("given").read() + ask(os.environ["OPENAI_BASE_URL"]))
                    try: ask(sys.argv[1])
                    except OSError: print(os.listdir(os.path.dirname(__file__)), os.access(__file__, os.W_OK))
                    """);
            project.quiz(1, """
                    container: %1$s
                    providers: {lab: {wire: openai, url: "%2$s"}}
                    arms: {one: {command: [python3, agent.py, "%2$s"], provider: lab, workspace: start, keep: changes}}
                    criteria:
                      - {id: alone, assertion: {equals: "['agent.py'] False"}}
                      - id: tested
                        assertion:
                          tests: {container: "%1$s", command: [sh], stdin: "grep -q 'given A0' made && test -e /run/.containerenv && echo {{proof}}"}
                    """.formatted(IMAGE, server.url()));

            Project.Ran ran = project.run().exits(0);

            assertThat(ran.json().path("scores").findValuesAsString("achieved"))
                    .as(ran.out())
                    .containsOnly("1");
        }
    }

    @Test
    void aModelIsToldOfACommandThatPassesItsTimeOrMemory() {
        List<String> answers = BuiltInToolsTest.answers(
                project,
                "container: {image: \"" + IMAGE + "\", memory: 32M}",
                List.of(
                        bash("sleep 100 & echo $! > lasting"),
                        bash("sleep 100"),
                        bash("tail /dev/zero"),
                        bash("kill -0 $(cat lasting) && pwd")));

        assertThat(answers.get(1)).startsWith("Error: the command was killed after");
        assertThat(answers.get(2)).startsWith("Error: the command passed the container's 32 MiB of memory");
        assertThat(answers.get(3)).isEqualTo("/work");
    }

    @Test
    void eachFaultOfAProgramHasItsOwnCause() {
        project.write("flood.sh", "yes");
        project.quiz(1, """
                container: {image: "%s", memory: 32M}
                arms:
                  hungry: {command: [tail, /dev/zero]}
                  flooding: {command: [sh, flood.sh]}
                  absent: {command: [no-such-program]}
                  crashing: {command: [sh, -c, "exit 125"]}
                """.formatted(IMAGE));

        assertThat(project.run().faults()).isEqualTo(Map.of("capacity", 2, "infrastructure", 1, "crash", 1));
    }

    @Test
    void aProgramThatIgnoresItsInputKeepsItsOutput() {
        project.write("agent.sh", "echo A0");
        project.quiz(1, "repetitions: 4\narms: {one: {command: [sh, agent.sh], container: \"" + IMAGE + "\"}}");

        assertThat(project.run().counts("one")).containsExactly(4, 0, 0);
    }

    @Test
    void aContainerEndsWhenStudyIsKilled() throws Exception {
        project.write("agent.sh", "sleep 300");
        project.quiz(1, "arms: {one: {command: [sh, agent.sh], container: \"" + IMAGE + "\"}}");
        Process study = project.process("run").start();
        try {
            Await.await(this::hasContainer);
        } finally {
            study.destroyForcibly().waitFor();
        }

        Await.await(() -> !hasContainer());
    }
}
