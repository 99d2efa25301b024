package dev.study.cli.agents;

import static org.assertj.core.api.Assertions.assertThat;

import dev.study.cli.Project.Ran;
import dev.study.cli.resume.Crash;
import dev.study.core.Cause;
import dev.study.core.KeptFile;
import dev.study.core.Role;
import dev.study.core.internal.io.Json;
import dev.study.testkit.ModelServer;
import dev.study.testkit.RealOllama;
import dev.study.testkit.Slow;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Slow
class ToolsTest extends AgentCase {
    private static final String ECHO = "tools: [{name: echo, description: Echoes, command: [cat]}]";

    /** Calls {@code echo}, and answers once it has the result. */
    private ModelServer usesEcho() {
        return serve(request -> request.body().path("messages").size() == 1
                ? call(request, "echo", "{\"word\":\"hi\"}")
                : ModelServer.say(request, "A0"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"ollama", "openai", "anthropic"})
    void aToolIsOfferedRunAndItsResultSentBack(String wire) {
        ModelServer server = usesEcho();

        Ran ran = run(1, server.provider(wire, "") + "arms: {a: {model: lab/a, " + ECHO + "}}", 0);

        assertThat(ran.counts("a")).containsExactly(1, 0, 0);
        assertThat(server.requests.get(0).body().path("tools").toString()).contains("echo", "Echoes");
        String id = wire.equals("ollama") ? "call_1" : "t1";
        assertThat(server.requests.get(1).body().at("/messages/2").toString())
                .contains(id, Json.string("{\"word\":\"hi\"}"));
        assertThat(rows("tool"))
                .containsExactly(
                        Json.parse(json("{'id':'%s','name':'echo','arguments':{'word':'hi'},'success':true,'value':%s}")
                                .formatted(id, Json.string("{\"word\":\"hi\"}"))));
        assertThat(roles()).containsExactly(Role.AGENT, Role.TOOL, Role.AGENT);
        assertThat(calls().get(1).charged().bytes()).isEqualTo(26);
    }

    @Test
    void anArmWithToolsGoesAtItsModelsPaceAndRunsEightToolsAtOnce() throws IOException {
        var all = new CountDownLatch(20);
        ModelServer server = serve(request -> {
            all.countDown();
            all.await();
            return request.body().path("messages").size() == 1
                    ? call(request, "count", "{}")
                    : ModelServer.say(request, "A0");
        });
        Path running = Files.createDirectory(project.folder.resolve("running"));

        run(20, server.provider("openai", "") + """
                arms:
                  a:
                    model: lab/a
                    env: {D: "%s"}
                    tools: [{name: count, command: [sh, -c, "touch $D/$$; sleep 0.2; ls $D | wc -l; rm $D/$$"]}]
                """.formatted(running), 0);

        assertThat(server.requests.subList(20, 40))
                .map(request -> Integer.parseInt(
                        request.body().at("/messages/2/content").asString().strip()))
                .allMatch(atOnce -> atOnce <= 8);
    }

    @Test
    void aRealModelsCallIsRunAndItsServerTakesTheResult() {
        // The schema makes every reply that call, so the limit is what ends the goal.
        run(1, RealOllama.get().provider("ollama", "") + """
                bounds: {goal: {calls: 4}}
                arms:
                  a:
                    model: lab/tiny
                    schema: {const: {name: echo, arguments: {word: hi}}}
                    tools: [{name: echo, parameters: {type: object, properties: {word: {type: string}}}, command: [cat]}]
                """, 0);

        assertThat(results()).containsExactly("{\"word\":\"hi\"}", "{\"word\":\"hi\"}");
        assertThat(calls().get(2).usage().call().input())
                .isGreaterThan(calls().get(0).usage().call().input());
        assertThat(failure().stop().id()).isEqualTo("Goal calls");
    }

    @Test
    void toolsShareTheTrialsFolderAndGetNoProvidersKey() {
        project.environment.put("OPENAI_API_KEY", "sk-of-the-provider");
        project.environment.put("SEARCH_KEY", "key-of-the-tool");
        project.write("start/seed.txt", "seed ");

        run(1, """
                arms:
                  a:
                    workspace: start
                    setup: [sh, -c, "printf 'setup ' >> seed.txt"]
                    env: {ROW: "{{q}}"}
                    passEnv: [SEARCH_KEY]
                    keep: changes
                    tools:
                      - {name: write, command: [sh, -c, "echo $ROW $STUDY_GOAL $OPENAI_API_KEY | cat seed.txt - > out.txt"]}
                      - {name: read, command: [sh, -c, "cat out.txt; echo $SEARCH_KEY"]}
                    script: [{toolCalls: [{name: write}, {name: read}]}, "{{tools.read}}"]
                """, 0);

        assertThat(product().value().stringValue()).isEqualTo("seed setup Q0 answer\n[redacted]");
        assertThat(trials.get(0).attempt().files()).map(KeptFile::path).containsExactly("out.txt");
    }

    @Test
    void aDeniedToolIsOfferedAndNeverRuns() {
        run(1, """
                arms:
                  a:
                    tools: [{name: wipe, command: [touch, "%s"]}, {name: pay}]
                    deny: {wipe: not today, pay: }
                    script: [{toolCalls: [{id: w, name: wipe}]}, "{{tools.w}}"]
                """.formatted(pids()), 0);

        assertThat(pids()).doesNotExist();
        assertThat(requests().get(0).path("tools")).hasSize(2);
        assertThat(rows("denial")).containsExactly(Json.parse(json("{'id':'w','name':'wipe','reason':'not today'}")));
        assertThat(rows("tool")).isEmpty();
        assertThat(product().value().stringValue()).isEqualTo("Denied: not today");
    }

    @Test
    void whatGoesWrongInACallIsToldToTheModel() {
        Ran ran = run(1, """
                arms:
                  a:
                    tools:
                      - {name: fail, command: [sh, -c, "echo 1 failed; echo why >&2; exit 3"]}
                      - {name: binary, command: [printf, '\\377']}
                      - {name: echo, parameters: {type: object, required: [word]}, command: [cat]}
                    script:
                      - toolCalls: [{name: fail}, {name: binary}, {name: nope}, {name: echo}, {name: echo, arguments: '{"word'}]
                      - A0
                """, 0);

        assertThat(ran.counts("a")).containsExactly(1, 0, 0);
        assertThat(results())
                .containsExactly(
                        "!the tool exited with status 3: why\n1 failed",
                        "!the tool printed bytes that are not UTF-8 text",
                        "!there is no tool \"nope\"; the tools are fail, binary, echo",
                        "!the argument \"word\" is missing",
                        "!the arguments are not a JSON object");
        assertThat(requests().get(1).at("/messages/4/content").stringValue()).startsWith("Error: there is no tool");
        assertThat(roles()).containsExactly(Role.AGENT, Role.TOOL, Role.TOOL, Role.AGENT);
    }

    /** A tool that notes its own id and that of a child, and then does the rest. */
    private String tool(String rest, String more) {
        return "tools: [{name: t, command: [sh, -c, 'sleep 600 >/dev/null 2>&1 & echo $! >> %1$s; echo $$ >> %1$s; %2$s']%3$s}]"
                .formatted(pids(), rest, more);
    }

    private static String callsOnce(String tools) {
        return "arms: {a: {script: [{toolCalls: [{name: t}]}, A0], " + tools + "}}\n";
    }

    @ParameterizedTest
    @ValueSource(strings = {"t", "nope"})
    void aModelThatCallsForEverIsStoppedByTheLimitOnCalls(String name) throws IOException {
        ModelServer server =
                serve(request -> call(request, request.body().path("messages").size() == 1 ? "t" : name, "{}"));

        run(
                1,
                server.provider("openai", "") + "bounds: {goal: {calls: 7}}\narms: {a: {model: lab/a, " + tool("", "")
                        + "}}",
                0);

        assertThat(calls()).hasSize(7);
        assertThat(failure().stop().id()).isEqualTo("Goal calls");
        assertNoProcessLeft();
    }

    @Test
    void aToolThatHangsMeetsTheDeadline() throws IOException {
        run(1, callsOnce(tool("wait", "")) + "bounds: {request: {duration: 2s}}", 0);

        assertThat(failure().cause()).isEqualTo(Cause.DEADLINE);
        assertThat(failure().role()).isEqualTo(Role.TOOL);
        assertThat(results()).containsExactly("!" + failure().message());
        assertNoProcessLeft();
    }

    @Test
    void aToolsOwnTimeoutIsToldToTheModel() throws IOException {
        Ran ran = run(1, callsOnce(tool("wait", ", timeout: 1s")), 0);

        assertThat(ran.counts("a")).containsExactly(1, 0, 0);
        assertThat(results()).containsExactly("!the tool ran out of time");
        assertNoProcessLeft();
    }

    @Test
    void aToolThatFloodsIsStoppedAtTheLimitOnBytes() throws IOException {
        run(1, callsOnce(tool("yes", "")) + "bounds: {request: {bytes: 5000}}", 0);

        assertThat(failure().stop().id()).isEqualTo("Request bytes");
        assertThat(failure().role()).isEqualTo(Role.TOOL);
        assertThat(calls().get(1).charged().bytes()).isEqualTo(5000);
        assertNoProcessLeft();
    }

    @Test
    void aDaemonThatAToolLeavesEndsWithTheTrialAndAStrangerDoesNot() throws IOException {
        Process stranger = new ProcessBuilder("sleep", "600").start();
        try {
            run(1, callsOnce(tool("(setsid sleep 600 >/dev/null 2>&1 & echo $! >> " + pids() + "); sleep 0.2", "")), 0);

            assertThat(Files.readAllLines(pids())).hasSize(3);
            assertNoProcessLeft();
            assertThat(stranger.isAlive()).isTrue();
        } finally {
            stranger.destroyForcibly();
        }
    }

    @Test
    void aReplayRunsTheToolsAgainAndNamesAnAnswerThatChanged() {
        ModelServer server = usesEcho();
        Path answer = project.write("elsewhere/answer.txt", "same");
        run(
                1,
                server.provider("openai", "") + "arms: {a: {model: lab/a, tools: [{name: echo, command: [sh, -c, 'cat "
                        + answer + "']}]}}",
                0);

        Ran same = project.run("--replay", "run1").exits(0);
        project.write("elsewhere/answer.txt", "other");
        Ran changed = project.run("--replay", "run1", "--out", "changed").exits(1);

        assertThat(same.counts("a")).containsExactly(1, 0, 0);
        assertThat(same.spent("replayed")).isEqualTo(2);
        assertThat(changed.counts("a")).containsExactly(0, 0, 1);
        assertThat(project.stored("changed")).contains("the request differs from the recording");
        assertThat(server.requests).hasSize(2);
    }

    @Test
    void aTrialCutInAToolCallResumesWithoutPayingAgain() throws IOException {
        ModelServer server = usesEcho();
        run(1, server.provider("openai", "") + "arms: {a: {model: lab/a, " + ECHO + "}}", 0);
        Crash.after(project, "run1", "cut", 2, "admission");

        project.study("resume", "cut").exits(0);

        assertThat(server.requests).hasSize(3);
        assertThat(server.requests.get(2).raw())
                .isEqualTo(server.requests.get(1).raw());
        assertThat(Crash.report(project, "cut").counts("a")).containsExactly(1, 0, 0);
    }

    @Test
    void aToolsProgramIsPartOfTheFingerprint() {
        project.write("tool.sh", "echo one");
        project.quiz(1, callsOnce("tools: [{name: t, command: [sh, tool.sh]}]"));
        String before = fingerprint();

        project.write("tool.sh", "echo two");

        assertThat(fingerprint()).isNotEqualTo(before);
    }

    @Test
    void onlyTheLimitsBoundTheWorstCaseOfAnArmWithTools() {
        project.quiz(2, "bounds: {goal: {calls: 40}}\narms: {a: {model: ollama/x, " + ECHO + "}}");

        assertThat(project.study("check", "study.yaml")
                        .exits(0)
                        .json()
                        .at("/worstCase/calls")
                        .asInt())
                .isEqualTo(80);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            tools: [{name: t}]                                           | "command" is missing
            tools: [{name: a b, command: [cat]}]                         | cannot be a tool's name
            tools: [{name: t, command: [cat]}, {name: t, command: [cat]}] | two tools are named
            tools: [{name: t, command: [cat], parameters: {q: string}}]  | JSON Schema of an object
            tools: [{name: search, command: [cat]}], deny: [serach]      | did you mean "search"?
            tools: [{mcp: [no-such-server]}]                             | there is no program
            tools: [search]                                              | no built-in tool
            keep: changes                                                | is for an arm's tools
            tool: []                                                     | did you mean "tools"?
            """)
    void aMistakeInTheToolsIsRefused(String keys, String message) {
        assertThat(refusal("arms: {a: {model: ollama/x, " + keys + "}}")).contains(message);
    }
}
