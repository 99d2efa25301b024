package dev.study.cli.evaluator;

import static dev.study.testkit.Adder.RUN;
import static dev.study.testkit.Adder.proposal;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.study.cli.Project;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.Sha256;
import dev.study.testkit.Adder;
import dev.study.testkit.ModelServer;
import dev.study.testkit.NeedsSandbox;
import dev.study.testkit.Slow;
import java.math.BigDecimal;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import tools.jackson.databind.JsonNode;

@ExtendWith(NeedsSandbox.class)
@Slow
class EvaluationAgentsTest extends EvaluationCase {
    private static final String COMMANDS =
            "agents: {collector: {command: [sh, collect.sh]}, judge: {command: [sh, judge.sh, pass.json]}}\n";
    private static final String MODELS = "agents: {collector: {model: lab/alias}, judge: {model: lab/alias}}\n";

    @BeforeEach
    void script() {
        project.write("pass.json", Json.string(proposal("pass", "obs:1")));
        project.write("collect.sh", "study-turn observe '" + RUN + "'\n");
        project.write("judge.sh", "cat \"$1\"\n");
    }

    /** Observes once and submits, or checks once and submits. */
    private static ModelServer.Answer tools(ModelServer.Request request) {
        boolean collects =
                request.body().at("/tools/0/function/name").asString().equals("observe");
        boolean first = request.body().path("messages").size() == 2;
        JsonNode pass = proposal("pass", "obs:1");
        // Its first try at the receipt is miscopied.
        Matcher given = Pattern.compile("draft:[0-9a-f]{8}").matcher(Json.string(request.body()));
        String receipt = request.body().path("messages").size() > 4 && given.find() ? given.group() : "draft:0";
        String name = !first ? "submit" : collects ? "observe" : "check";
        String arguments = collects
                ? (first ? RUN : "{}")
                : Json.string(
                        first ? Json.object().set("draft", pass) : Json.object().put("receipt", receipt));
        return call(name, arguments);
    }

    private static ModelServer.Answer call(String name, String arguments) {
        return ModelServer.events(
                """
                {"model":"exact-1","choices":[{"index":0,"delta":{"tool_calls":[{"index":0,"id":"c1","function":{"name":"%s","arguments":%s}}]},"finish_reason":"tool_calls"}]}""".formatted(name, Json.string(arguments)),
                "{\"choices\":[],\"usage\":{\"prompt_tokens\":20,\"completion_tokens\":40,\"prompt_tokens_details\":{\"cached_tokens\":5}}}",
                "[DONE]");
    }

    @BeforeEach
    void deliver() {
        Adder.deliver(project);
    }

    @Test
    void aCommandGetsGuidanceAnIndexAndAClientAndNothingOfAnotherTurn() {
        project.write("collect.sh", """
                set -e
                grep -q 'You are the collector'
                echo '%s' | study-turn observe | grep -q '"obs:1"'
                study-turn read spec | grep -q 'sum of two'
                for folder in . /tmp "$HOME"; do echo opinion > "$folder/left-behind"; done
                echo opinion
                """.formatted(RUN));
        project.write("judge.sh", """
                set -e
                grep -q 'You are the judge'
                for unseen in left-behind /tmp/left-behind "$HOME/left-behind" /delivery %1$s/evaluation1/ledger.jsonl %1$s/collect.sh %1$s/delivery/add.sh; do
                    test ! -e "$unseen"
                done
                test -z "$(grep -rl opinion /turn)"
                grep -q 42 "$(grep -o '/turn/facts/[^"]*' "$STUDY_TURN")"
                if study-turn observe '%2$s' >&2 || study-turn check '{}' >&2; then exit 9; fi
                printf '{%%s}' "$(study-turn check < "$1" | grep -o '"receipt":"[^"]*"')"
                """.formatted(project.folder, RUN));
        Project.Ran ran = evaluate(COMMANDS, "--retain-to", "kept").exits(0);
        assertThat(diagnostics(ran)).isEmpty();
        assertThat(project.study("evaluation", "replay", "kept", "again")
                        .exits(0)
                        .json()
                        .at("/usage/invocations")
                        .asInt())
                .isZero();
        project.study("verify", "again").exits(0);
        project.study("evaluation", "replay", "kept", "kept/inside").exits(64);
        project.study("evaluation", "check", out, "pass.json").exits(0);
        project.write("draft.json", Json.string(proposal("pass", "obs:7")));
        assertThat(project.study("evaluation", "check", out, "draft.json")
                        .exits(3)
                        .out())
                .contains("/claims/0/evidence/0/observationRef");
    }

    /** What the collector's tools gave, when it made these calls in as many replies. */
    private List<String> resultsOf(String manifest, String... calls) {
        try (var server = new ModelServer(request -> {
            int made = request.body().findValues("tool_call_id").size();
            return made < calls.length && request.raw().contains("You are the collector")
                    ? call(calls[made].contains("offset") ? "read" : "observe", calls[made])
                    : call("submit", "{}");
        })) {
            evaluate(manifest + "agents: {collector: {model: lab/alias}}\n" + server.provider("openai", ""));
            return server.requests.get(server.requests.size() - 1).body().findParents("tool_call_id").stream()
                    .map(message -> message.path("content").asString())
                    .toList();
        }
    }

    @Test
    void aPasswordIsUsedAsTheModelWroteItEveryTimeAndIsStillMasked() {
        String reverse = """
                {"process": {"argv": ["sh", "-c", "echo $PASSWORD | rev"], "env": {"PASSWORD": "tulip-4711"}}}""";

        assertThat(resultsOf("", reverse, reverse))
                .hasSize(2)
                .allMatch(result -> result.contains("1174-pilut"))
                .last()
                .asString()
                .contains("\"conditions\":\"as obs:1\"");
        assertThat(read(out + "/ledger.jsonl") + read(out + "/report.html")).doesNotContain("tulip-4711");
    }

    @Test
    void aPasswordThatTheTargetStatesIsReadAsWrittenThoughACheckSendsIt() {
        project.write("SPEC.md", "It works, always. The demo password is tulip-4711.\n");
        project.write(
                "delivery/app.py",
                "import http.server as s, os\n"
                        + "s.HTTPServer(('127.0.0.1', int(os.environ['PORT'])), s.SimpleHTTPRequestHandler).serve_forever()");
        String logsIn = "services: {entry: web, nodes: [{id: web, argv: [python3, app.py]}]}\n"
                + checks("{http: {path: '/?password=tulip-4711'}, expect: {status: 200}}")
                        .replace("complete: true", "");

        assertThat(resultsOf(logsIn, "{\"name\": \"spec\", \"offset\": 0}").get(0))
                .contains("tulip-4711");
    }

    @Test
    void aModelGetsBinaryDataAsItsStringsAndALongFactInPagesThatJoin() {
        project.write("delivery/app.db", "SQLite format 3" + "\0".repeat(20_000) + "ab\0lunch");
        project.write("delivery/long.txt", "x".repeat(30_000));

        List<String> results = resultsOf(
                "", "{\"file\": \"app.db\"}", "{\"file\": \"long.txt\"}", "{\"name\": \"obs:2\", \"offset\": 24000}");

        assertThat(results.get(0))
                .contains("SQLite format 3\uFFFDlunch", "\"contentBytes\":20023", "contentSha256")
                .hasSizeLessThan(500);
        assertThat(Base64.getDecoder().decode(content(1).path("contentBase64").asString()))
                .hasSize(20_023);
        List<String> lines = results.get(1).lines().toList();
        assertThat(lines.get(2)).endsWith("Read obs:2 on with offset 24000.]");
        assertThat(Json.parse(lines.get(1) + results.get(2))).isEqualTo(content(2));
    }

    @Test
    void theToolsAreServedOverMcp() {
        project.write("collect.sh", """
                study-turn mcp <<'END'
                {"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": {"protocolVersion": "2025-03-26"}}
                {"jsonrpc": "2.0", "method": "notifications/initialized"}
                {"jsonrpc": "2.0", "id": 2, "method": "tools/list"}
                {"jsonrpc": "2.0", "id": 3, "method": "tools/call", "params": {"name": "observe", "arguments": %s}}
                not json
                END
                """.formatted(RUN));
        evaluate(COMMANDS).exits(0);
        List<JsonNode> replies =
                read(out + "/turns/1/answer.txt").lines().map(Json::parse).toList();
        assertThat(replies).hasSize(4);
        assertThat(replies.get(1)
                        .at("/result/tools")
                        .valueStream()
                        .map(tool -> tool.path("name").asString()))
                .containsExactly("observe", "read");
        assertThat(replies.get(2).at("/result/content/0/text").asString()).contains("obs:1", "42");
        assertThat(replies.get(3).at("/error/code").asInt()).isEqualTo(-32_700);
    }

    @Test
    void aCommandThatHangsIsKilledAndOneThatIsMissingIsFoundFirst() {
        project.write("judge.sh", "sleep 987654\n");
        assertThat(evaluate(COMMANDS + "budget: {duration: 4s, invocations: 2}\n")
                        .exits(3)
                        .json()
                        .path("failureClass")
                        .asString())
                .isEqualTo("protocol-cost");
        assertThat(runs("987654")).isFalse();
        Project.Ran missing =
                evaluate(COMMANDS.replace("[sh, judge.sh", "[no-such-agent")).exits(2);
        assertThat(missing.err()).contains("no-such-agent", "runtime.executables");
        assertThat(missing.json().at("/usage/invocations").asInt()).isZero();
    }

    @Test
    void aCommandsModelCallsAreMeteredAndItNeverHoldsTheKey() {
        project.environment.put("OPENAI_API_KEY", "sk-the-real-key-0123456789");
        project.write("judge.py", """
                import json, os, sys, urllib.request
                assert "real-key" not in str(os.environ)
                body = json.dumps({"model": "m", "messages": [{"role": "user", "content": sys.stdin.read()}]}).encode()
                print(json.load(urllib.request.urlopen(os.environ["OPENAI_BASE_URL"] + "/chat/completions", body))["choices"][0]["message"]["content"])
                """);
        try (var server = new ModelServer(request -> ModelServer.say(request, read("pass.json")))) {
            project.environment.put("OPENAI_BASE_URL", server.url() + "/v1");
            String agents = COMMANDS.replace("sh, judge.sh, pass.json", "python3, judge.py");
            assertThat(evaluate(agents).exits(0).json().at("/usage/tokens").asInt())
                    .isEqualTo(60);
            assertThat(server.requests.get(0).headers().get("authorization")).contains("real-key");
            assertThat(project.stored(out)).doesNotContain("real-key");
            evaluate(agents + "budget: {tokens: 100}\n").exits(3);
            assertThat(server.requests).hasSize(1);
        }
    }

    @Test
    void modelsUseToolsUnderOneBudgetAndTheRecordNamesWhoAnswered() {
        try (var server = new ModelServer(EvaluationAgentsTest::tools)) {
            String manifest =
                    MODELS + server.provider("openai", "") + "prices: {lab/alias: {input: 1000, output: 1000}}\n";
            JsonNode usage = evaluate(manifest).exits(0).json().path("usage");
            assertThat(Stream.of("tokens", "inputTokens", "cachedTokens", "outputTokens")
                            .map(key -> usage.path(key).asInt()))
                    .containsExactly(360, 120, 30, 240);
            assertThat(new BigDecimal(usage.path("usd").asString())).isEqualByComparingTo("0.36");
            assertThat(usage.path("models")).isEqualTo(Json.of(List.of("lab/exact-1")));
            assertThat(server.requests.get(3).body().path("messages"))
                    .as("the judge starts afresh")
                    .hasSize(2);
            assertThat(server.requests.get(4).prompt()).contains("\"ok\":true");
            assertThat(evaluate(manifest + "budget: {usd: 0.01}\n")
                            .exits(3)
                            .json()
                            .path("failureClass")
                            .asString())
                    .isEqualTo("protocol-cost");
            assertThat(server.requests).hasSize(6);
            assertThat(evaluate(MODELS + server.provider("openai", "") + "budget: {usd: 1}\n")
                            .exits(64)
                            .err())
                    .contains("has no price");
        }
    }

    @Test
    void aJudgeIsShownScreenshotsUnlessItsProviderOrTheBudgetRefusesThem() {
        needsBrowser();
        project.write("delivery/index.html", "<h1>42</h1>");
        String looks = "browser: {steps: [{action: screenshot}]}\nagents: {judge: {model: lab/alias}}\n";
        String pass = Json.string(proposal("pass", "obs:2"));
        for (int status : List.of(200, 400, 500, 0)) {
            try (var server =
                    new ModelServer(request -> status > 200 && request.raw().contains("image/png")
                            ? ModelServer.Answer.error(status, "image input is not supported")
                            : ModelServer.say(request, pass))) {
                evaluate(looks
                                + server.provider("openai", "")
                                + "budget: {usd: " + (status == 0 ? 0.06 : 1)
                                + "}\nprices: {lab/alias: {input: 1, output: 1}}\n")
                        .exits(0);

                String asked = server.requests.get(server.requests.size() - 1).raw();
                assertThat(asked)
                        .contains("conditions", status == 200 ? "data:image/png;base64,iVBOR" : "cannot be shown")
                        .doesNotContain("screenshotBase64");
            }
        }
    }

    @Test
    void aConversationIsMarkedForAnthropicsCacheAndItsCostIsTold() {
        try (var server = new ModelServer(request -> ModelServer.say(request, "Let me see."))) {
            Project.Ran ran =
                    evaluate("agents: {collector: {model: lab/alias}}\nprices: {lab/alias: {input: 1, output: 1}}\n"
                            + server.provider("anthropic", ""));

            JsonNode messages = server.requests.get(2).body().path("messages");
            assertThat(messages.findValues("cache_control")).hasSize(2);
            assertThat(messages.path(0)).isEqualTo(server.requests.get(1).body().at("/messages/0"));
            assertThat(ran.err()).containsPattern("Used: [\\d,]+ tokens, \\$0.01");
        }
    }

    @Test
    void aProviderThatFailsIsInfrastructureAndOneThatHangsIsChargedItsCeiling() {
        try (var server = new ModelServer(request -> ModelServer.Answer.error(500, "down"))) {
            evaluate(MODELS + server.provider("openai", ", resends: 0")).exits(2);
            evaluate(MODELS + server.provider("openai", ""), "--no-model").exits(0);
            assertThat(server.requests).hasSize(1);
        }
        try (var server = new ModelServer(request -> {
            new CountDownLatch(1).await();
            return tools(request);
        })) {
            assertThat(evaluate(MODELS + server.provider("openai", "") + "budget: {duration: 7s}\n")
                            .exits(3)
                            .json()
                            .at("/usage/tokens")
                            .asInt())
                    .isGreaterThan(4096);
        }
    }

    @Test
    void aModelThatCannotAnswerIsFoundBeforeAnyWork() {
        try (var server = new ModelServer(request -> ModelServer.Answer.error(400, "does not support tools"))) {
            Project.Ran ran = evaluate(MODELS + server.provider("openai", "") + "files: [{path: add.sh}]\n")
                    .exits(2);
            assertThat(ran.err()).contains("before any work", "does not support tools");
            assertThat(ran.json().at("/usage/actions").asInt()).isZero();
            assertThat(ran.json().at("/usage/invocations").asInt()).isZero();
        }
    }

    @Test
    void anOutageOfMoreRefusalsThanThereAreResendsIsWaitedOut() {
        var sent = new AtomicInteger();
        try (var server = new ModelServer(request -> {
            int number = sent.incrementAndGet();
            return number > 2 && number < 9 ? ModelServer.Answer.error(503, "down") : tools(request);
        })) {
            assertThat(diagnostics(
                            evaluate(MODELS + server.provider("openai", "")).exits(0)))
                    .isEmpty();
        }
    }

    @Test
    void aSpecAndAModelAreEnough() {
        try (var server = new ModelServer(EvaluationAgentsTest::tools)) {
            project.environment.putAll(
                    Map.of("OPENAI_BASE_URL", server.url() + "/v1", "OPENAI_API_KEY", "sk-0123456789abcdef"));
            project.study("evaluate", "--spec", "SPEC.md", "--model", "nobody/m", "delivery", "first")
                    .exits(64);
            project.study("evaluate", "--spec", "SPEC.md", "--model", "openai/m", "delivery", "first")
                    .exits(0);
            project.study("evaluate", "first.manifest.json", "second").exits(0);
            assertThat(project.study("evaluate", "--spec", "SPEC.md", "--model", "openai/m", "delivery")
                            .exits(0)
                            .err())
                    .contains("Manifest: evaluation-");
            project.study("evaluate", "--spec", "SPEC.md", "delivery").exits(64);
            project.study("evaluate", "first.manifest.json").exits(64);
        }
    }

    @Test
    void theGuidanceThatIsPrintedIsPartOfTheIdentityAsTheAgentsAre() {
        String guide = project.study("evaluation", "guide").exits(0).out();
        JsonNode identity = evaluate(COMMANDS, "--no-model").exits(0).json().at("/identities/evaluator");
        assertThat(Json.parse(read(out + "/review.json")).at("/agents/guidance").asString())
                .isEqualTo(Sha256.of(guide.getBytes(UTF_8)));
        assertThat(evaluate(COMMANDS, "--no-model").json().at("/identities/evaluator"))
                .isEqualTo(identity);
        project.write("judge.sh", "echo another\n");
        assertThat(evaluate(COMMANDS, "--no-model").json().at("/identities/evaluator"))
                .isNotEqualTo(identity);
        assertThat(project.study("evaluation", "replay", "--help").exits(0).out())
                .contains("study evaluation replay");
    }
}
