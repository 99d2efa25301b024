package dev.study.cli.providers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.study.cli.ModelCase;
import dev.study.core.internal.io.Sha256;
import dev.study.core.result.Result;
import dev.study.testkit.ModelServer;
import dev.study.testkit.ModelServer.Answer;
import dev.study.testkit.ModelServer.Request;
import dev.study.testkit.Slow;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Pins on a server that is not ours, and the rules for what a provider may be asked. */
@Slow
class PinsAndRolesTest extends ModelCase {
    private static final String PIN = "a".repeat(64);
    private static final String PINNED = ", pins: {a: \"sha256:" + PIN + "\"}";
    private static final String RULE = ", roles: {agent: {model: a, options: {temperature: 0}, think: false}}";

    private volatile String digest = PIN;
    private volatile Runnable onChat = () -> {};
    private volatile boolean down;
    private ModelServer server;

    @BeforeEach
    void start() throws IOException {
        server = serve(request -> down
                ? Answer.error(503, "down")
                : switch (request.path()) {
                    case "/api/version" -> Answer.ok(json("{'version': '0.24.0'}"));
                    case "/api/tags" ->
                        Answer.ok(json("{'models': [{'name': 'a:latest', 'digest': '" + digest + "'}]}"));
                    case "/api/show" -> Answer.ok(json("{'model_info': {'llama.context_length': 4096}}"));
                    case "/api/generate" -> Answer.ok(json("{'response': 'Yes', 'done': true}"));
                    default -> {
                        onChat.run();
                        yield ModelServer.quiz(request);
                    }
                });
        try (InputStream script = getClass().getResourceAsStream("/dev/study/cli/daemon/asker.py")) {
            Files.copy(script, project.folder.resolve("asker.py"));
        }
    }

    private List<String> routes() {
        return server.requests.stream().map(Request::path).toList();
    }

    private static String program(String... requests) {
        return Stream.of(requests)
                .map(request -> ", '" + json(request) + "'")
                .collect(Collectors.joining("", "arms: {a: {provider: lab, command: [python3, asker.py", "]}}\n"));
    }

    @Test
    void pinsAreCheckedOnceBeforeAndOnceAfterTheSeries() {
        run(1, server.provider("ollama", PINNED) + "arms: {a: {model: lab/a}, b: {model: lab/a}}", 0);

        assertThat(routes())
                .containsExactly(
                        "/api/version",
                        "/api/tags",
                        "/api/show",
                        "/api/chat",
                        "/api/chat",
                        "/api/version",
                        "/api/tags",
                        "/api/show");
        assertThat(Result.manifest(project.folder.resolve("run1"))
                        .host()
                        .at("/provider:lab/version")
                        .stringValue())
                .isEqualTo("0.24.0");

        server.requests.clear();
        project.run("--replay", "run1").exits(0);
        assertThat(routes()).isEmpty();
    }

    @Test
    void withoutPinsNothingIsAskedAndTheProviderIdentityDiffers() {
        run(1, server.provider("ollama", "") + ARM, 0);
        assertThat(routes()).containsExactly("/api/chat");

        run(1, server.provider("ollama", PINNED) + ARM, 0);
        assertThat(Result.manifest(project.folder.resolve("run1")).identity().get("provider"))
                .isNotEqualTo(Result.manifest(project.folder.resolve("run2"))
                        .identity()
                        .get("provider"));
    }

    @Test
    void aWrongPinOrTooLargeAContextRefusesTheRun() {
        assertThat(refusal(server.provider("ollama", PINNED) + ARM + "room: {context: 8192}"))
                .contains("8192", "4096");
        assertThat(refusal(server.provider("ollama", PINNED) + program("{}") + "room: {context: 8192}"))
                .contains("8192");

        digest = "b".repeat(64);
        project.quiz(1, server.provider("ollama", PINNED) + ARM);
        assertThat(project.run().exits(1).err()).contains("(model)", digest);
        assertThat(routes()).doesNotContain("/api/chat");
    }

    @Test
    void aProgramsOwnContextIsHeldToTheModelsToo() {
        run(1, server.provider("ollama", PINNED) + program("{'model': 'a', 'options': {'num_ctx': 8192}}"), 1);

        assertThat(failure().message()).contains("8192", "4096");
        assertThat(routes()).doesNotContain("/api/chat");
    }

    @Test
    void aPinThatMovedDuringTheRunCanNeverBeSealedEvenWhenItMovesBack() {
        onChat = () -> digest = "b".repeat(64);
        project.quiz(2, server.provider("ollama", PINNED) + ARM);

        assertThat(project.run("--out", "out").exits(1).err()).contains("(model)", "cannot be sealed");

        digest = PIN;
        assertThat(project.study("resume", "out").exits(1).err()).contains("(model)");
        assertThat(project.study("resume", "out", "--close").exits(1).err()).contains("(model)");
        assertThat(project.folder.resolve("out/seal.json")).doesNotExist();
    }

    @Test
    void aRunWhosePinsCouldNotBeCheckedAfterwardsIsSealedByAResume() {
        onChat = () -> down = true;
        project.quiz(1, server.provider("ollama", PINNED) + ARM);

        assertThat(project.run("--out", "out").exits(1).err()).contains("(metadata)", "study resume");

        down = false;
        project.study("resume", "out").exits(0);
    }

    @Test
    void aRequestThatKeepsToItsRoleIsSent() {
        String room = "room: {context: 512, think: false}\n";

        run(1, server.provider("ollama", RULE) + room + "arms: {a: {model: lab/a, options: {temperature: 0.0}}}", 0);
        run(
                1,
                server.provider("ollama", RULE)
                        + room
                        + program("{'model': 'A:latest', 'options': {'temperature': 0, 'seed': null}}"),
                0);
        run(
                1,
                server.provider("openai", ", roles: {agent: {options: {seed: 1}}}")
                        + "arms: {a: {model: lab/a, options: {seed: 1}}}",
                0);

        assertThat(server.requests).hasSize(3);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'model': 'b', 'think': false, 'options': {'temperature': 0}}                   | the model is "b"
            {'model': 'a', 'options': {'temperature': 0}}                                   | think is none
            {'model': 'a', 'think': false}                                                  | "temperature" is none
            {'model': 'a', 'think': false, 'options': {'temperature': 0, 'num_predict': 9}} | "num_predict" is 9
            {'model': 'a', 'think': false, 'options': {'temperature': 0}, 'OPTIONS': {'seed': 2}} | "seed" is 2
            """)
    void aProgramsRequestThatDiffersIsRefusedUnsent(String request, String said) {
        run(1, server.provider("ollama", RULE) + program(request), 1);

        assertThat(failure().message()).contains("refused unsent", said);
        assertThat(calls()).isEmpty();
        assertThat(server.requests).isEmpty();
    }

    @Test
    void theBuiltInAgentIsHeldToTheSameRules() {
        run(
                1,
                server.provider("openai", ", roles: {agent: {options: {}}}")
                        + "arms: {a: {model: lab/a, options: {seed: 1}}}",
                1);
        assertThat(failure().message()).contains("\"seed\" is 1");

        run(1, server.provider("openai", ", roles: {judge: {model: a}}") + ARM, 1);
        assertThat(failure().message()).contains("the role agent is not among its roles");
        assertThat(server.requests).isEmpty();
    }

    @Test
    void aProcedureAllowsItsRequestsInOrderAndNoOthers() {
        String two = program("{}", "{'system': 'x'}");
        run(1, server.provider("ollama", "") + two, 0);
        String first = "{role: agent, sha256: "
                + Sha256.of(server.requests.get(0).raw().getBytes(UTF_8)) + "}";
        String second = "{bytes: " + server.requests.get(1).raw().length() + "}";

        assertThat(sentUnder(List.of(first, second), two, 0)).isEqualTo(2);

        assertThat(sentUnder(List.of(second, first), two, 1)).isZero();
        assertThat(failure().message()).contains("request 1 is", "not that step");

        assertThat(sentUnder(List.of(first), two, 1)).isEqualTo(1);
        assertThat(failure().message()).contains("lists only 1");

        assertThat(sentUnder(List.of(first, second, second), two, 1)).isEqualTo(2);
        assertThat(failure().message()).contains("made 2 of the 3 requests");

        assertThat(sentUnder(List.of("{bytes: 1}"), ARM, 1)).isZero();
    }

    private int sentUnder(List<String> procedure, String arms, int exit) {
        server.requests.clear();
        run(1, server.provider("ollama", ", procedure: " + procedure) + arms, exit);
        return server.requests.size();
    }

    @Test
    void checkNamesEveryMistakeInTheRules() {
        assertThat(refusal(server.provider(
                                "openai", PINNED + ", roles: {agnet: {}, judge: {think: true}}, procedure: [{}]")
                        + ARM))
                .contains(
                        "did you mean \"agent\"",
                        "think is for Ollama",
                        "SHA-256 or its length",
                        "pins is for the wire ollama");
    }

    @Test
    void aKeyThatTheServerEchoesToAPinCheckIsNotPrintedEvenInPart() {
        String key = "sk-" + "echoed".repeat(30);
        ModelServer refusing = serve(request -> Answer.error(401, "wrong key " + key));
        project.quiz(1, refusing.provider("ollama", PINNED + ", headers: {authorization: Bearer " + key + "}") + ARM);

        assertThat(project.run().exits(1).err())
                .contains("(metadata)", "wrong key [redacted]")
                .doesNotContain("echoed");
    }

    @Test
    void aProbabilityJudgeIsRefusedOnlyForAContextThatWasDeclared() {
        String study = server.provider("ollama", PINNED) + """
                arms: {a: {recorded: "{{q}}"}}
                criteria: [{id: c, assertion: {semantic: Good?}}]
                judges: [{model: lab/a, kind: probability%s}]
                """;
        project.quiz(1, study.formatted(", options: {num_ctx: 8192}"));
        assertThat(project.run().exits(1).err()).contains("(model) a context of 8192");
        assertThat(routes()).doesNotContain("/api/generate");

        project.quiz(1, study.formatted(""));
        project.run().exits(0);
        assertThat(routes()).contains("/api/generate");
    }

    @Test
    void aRubricSaysWhatYesAndNoMeanToAProbabilityJudge() {
        project.quiz(1, server.provider("ollama", "") + """
                arms: {a: {recorded: "{{q}}"}}
                criteria: [{id: c, assertion: {semantic: Good?, ifYes: "it says {{a}}"}}]
                judges: [{model: lab/a, kind: probability}]
                """);
        project.run().exits(0);

        assertThat(server.requests.get(0).body().path("prompt").asString())
                .contains("false: false\ntrue: it says A0\n")
                .containsOnlyOnce("it says");
    }
}
