package dev.study.cli.gateway;

import static dev.study.testkit.Endpoint.ALL_PROVIDERS;
import static dev.study.testkit.Endpoint.providers;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.study.cli.Project;
import dev.study.core.Exchange;
import dev.study.core.internal.io.Json;
import dev.study.core.result.Result;
import dev.study.core.result.TrialRecord;
import dev.study.testkit.RealOllama;
import dev.study.testkit.Repository;
import dev.study.testkit.Slow;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Unchanged official clients, through the gateway, against real Ollama. Each program is started once, as an arm. It
 * prints the tokens that its clients were told of, a line for each request, and then how each client was refused.
 *
 * <p>A refusal kills the program of the trial that it latches in, so the programs fetch theirs from other trials. Each of
 * those ends at once, so a client that waited and retried would be told of a dead address instead.
 */
@Slow
public class OfficialClientsTest {
    private static final Path CLIENTS = Repository.ROOT.resolve(".build/clients");
    private static final String PROGRAMS =
            Path.of("src/test/resources/dev/study/cli/clients").toAbsolutePath() + "/";

    @TempDir
    Path folder;

    public static String installed(String name) {
        Path path = CLIENTS.resolve(name);
        String missing = path + " is missing: run tools/install-clients";
        if ("true".equals(System.getenv("CI"))) {
            assertThat(path).as(missing).exists();
        }
        assumeTrue(Files.exists(path), missing);
        return path.toString();
    }

    @Test
    void pythonsOpenAiAnthropicAndOllama() throws Exception {
        drive(
                List.of(installed("venv/bin/python"), PROGRAMS + "agent.py"),
                3,
                Map.of(
                        "/chat/completions",
                        4L,
                        "/responses",
                        4L,
                        "/v1/messages",
                        2L,
                        "/api/chat",
                        4L,
                        "/api/generate",
                        2L),
                6);
    }

    @Test
    void nodesOpenAi() throws Exception {
        drive(
                List.of("node", PROGRAMS + "agent.cjs", installed("node_modules/openai")),
                1,
                Map.of("/chat/completions", 4L, "/responses", 4L),
                4);
    }

    @Test
    void langChain4j() throws Exception {
        List<String> java = List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-cp",
                System.getProperty("java.class.path"),
                LangChainAgent.class.getName(),
                "{{gateway}}");
        drive(java, 3, Map.of("/chat/completions", 4L, "/v1/messages", 2L, "/api/chat", 4L), 4);
    }

    private void drive(List<String> program, int clients, Map<String, Long> requests, int toolCalls) throws Exception {
        String providers = providers(RealOllama.get().url(), "");
        var project = new Project(Files.createDirectory(folder.resolve("agent")));
        var refusing = new Project(Files.createDirectory(folder.resolve("refusing")));
        try (var broke =
                new OpenTrials(refusing, clients + 1, ALL_PROVIDERS, providers + "bounds: {goal: {tokens: 1}}")) {
            List<String> command = new ArrayList<>(program);
            for (int trial = 1; trial <= clients; trial++) {
                command.add(broke.address(trial));
            }
            project.quiz(1, providers + """
                    room: {output: 200, onLength: grade}
                    arms: {a: {command: %s, provider: %s}}
                    criteria: [{id: tools, assertion: {tool: add, arguments: {a: 1}, success: true, count: %d}}]
                    """.formatted(Json.string(command), ALL_PROVIDERS, toolCalls));
            Project.Ran ran = project.run("--out", "result");

            try (Result result = project.open("result")) {
                TrialRecord trial = result.trial(result.trials().get(0));
                assertThat(trial.attempt().failure()).as("%s", trial.evidence()).isNull();
                assertThat(trial.exchanges().get().stream()
                                .collect(Collectors.groupingBy(Exchange::route, Collectors.counting())))
                        .isEqualTo(requests);
                List<String> lines = trial.attempt()
                        .observations()
                        .get(0)
                        .product()
                        .value()
                        .stringValue()
                        .lines()
                        .toList();
                int calls = trial.calls().size();
                assertThat(lines.subList(0, calls))
                        .isEqualTo(trial.calls().stream()
                                .map(call -> "" + call.usage().tokens())
                                .toList());
                assertThat(lines.subList(calls, lines.size()))
                        .hasSize(clients)
                        .allSatisfy(line -> assertThat(line).contains("study: capacity: Goal tokens"));
            }
            assertThat(ran.exits(0).counts("a")).containsExactly(1, 0, 0);
            assertThat(broke.finish().faults()).isEqualTo(Map.of("capacity", clients));
        }
    }
}
