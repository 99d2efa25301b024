package dev.study.cli.closures;

import static dev.study.testkit.FakeOllama.PIN;
import static org.assertj.core.api.Assertions.assertThat;

import dev.study.cli.ModelCase;
import dev.study.cli.Project;
import dev.study.core.internal.io.Json;
import dev.study.core.result.Result;
import dev.study.testkit.ModelServer;
import dev.study.testkit.Slow;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** All that a bundle's profile declares takes effect. */
@Slow
class BundleProfileTest extends ModelCase {
    private static final String PIN = "a".repeat(64);

    private ModelServer server;

    @BeforeEach
    void start() {
        server = serve(request -> switch (request.path()) {
            case "/api/version" -> ModelServer.Answer.ok(json("{'version': '0.24.0'}"));
            case "/api/tags" ->
                ModelServer.Answer.ok(json(
                        "{'models': [{'name': 'm', 'digest': '%s'}, {'name': 'j', 'digest': '%1$s'}]}".formatted(PIN)));
            case "/api/show" -> ModelServer.Answer.ok("{}");
            default ->
                ModelServer.Answer.ok(json(
                        "{'message': {'content': 'Yes'}, 'done': true, 'prompt_eval_count': 5, 'eval_count': 1, 'done_reason': '%s'}\n"
                                .formatted(request.raw().contains("\"num_predict\":1,") ? "length" : "stop")));
        });
        project.write(
                "studies/memory/study.json",
                json(
                        "{'name': 'memory', 'driver': 'desk', 'arms': ['a'], 'scenarios': ['one'], 'rubric': 'rubric.json'}"));
        project.write(
                "studies/memory/rubric.json", json("{'criteria': [{'id': 'done', 'assertion': {'equals': 'done'}}]}"));
        project.write("studies/desk/scenarios/one.json", json("{'id': 'one', 'goals': [{'id': 'g', 'input': 'Q'}]}"));
        project.write("studies/desk/adapter.json", json("{'command': ['python3', 'ask.py'], 'agent': 'ask.py'}"));
        program("");
    }

    private void program(String calls) {
        project.write("studies/desk/ask.py", """
                import json, os, urllib.request
                def ask(model, at="STUDY_GATEWAY", route="/api/chat", **options):
                    body = {"model": model, "messages": [{"role": "user", "content": "Q"}], "stream": False, "options": options}
                    urllib.request.urlopen(os.environ[at] + route, json.dumps(body).encode()).read()
                %s
                print("done")
                """.formatted(calls));
    }

    private void profile(String inProvider, String rest) {
        project.write("studies/desk/profiles/local.json", json("""
                {'name': 'local', 'provider': {'url': '%s', 'model': 'm', 'judge': 'j', 'digest': {'model': '%s', 'judge': '%2$s'}%s}%s}
                """.formatted(server.url(), PIN, inProvider, rest)));
    }

    private Project.Ran runBundle() {
        return project.study("run", "memory", "--format", "json");
    }

    private List<String> chats() {
        return server.requests.stream()
                .filter(request -> request.path().contains("chat"))
                .map(request -> request.raw())
                .toList();
    }

    private Map<String, String> identity(String out) {
        project.study("execute", "memory", "--out", out).exits(0);
        return Result.manifest(project.folder.resolve(out)).identity();
    }

    @Test
    void eachCapturedPathStartsAtTheRootAndChangesItsOwnPartOfTheIdentity() {
        List<String> parts = List.of("agent", "subject", "provider");
        parts.forEach(part -> project.write("dist/" + part + ".js", ""));
        profile(", 'entry': 'dist/provider.js'", ", 'agent': 'dist/agent.js', 'subject': 'dist/subject.js'");
        Map<String, String> before = identity("first");
        for (String part : parts) {
            project.write("dist/" + part + ".js", "edited");
            Map<String, String> after = identity(part);
            var changed = new HashMap<>(after);
            changed.entrySet().removeAll(before.entrySet());
            assertThat(changed).containsOnlyKeys(part);
            before = after;
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            | , 'roots': ['..']                         | write "studies/desk"
            | , 'roots': ['../../..']                   | write "."
            | , 'assets': 'local.json'                  | write "studies/desk/profiles/local.json"
            | , 'qualification': '../../../tmp/first'   | write "tmp/first"
            | , 'providers': {'lab': {}}                | provider or providers, not both
            | , 'settings': {'metadata': {'cals': 1}}   | did you mean "calls"
            , 'daemon': {'models': ['m']} |             | not the pinned ones
            , 'daemon': {'version': '1'}  | , 'settings': {'version': '2'} | this version is not the daemon's
            """)
    void whatCannotTakeEffectIsRefused(String inProvider, String rest, String said) {
        profile(Objects.toString(inProvider, ""), Objects.toString(rest, ""));
        assertThat(project.study("check", "memory").exits(64).err()).contains(said);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            ask("m")     | , 'settings': {'version': '0.1.0'}          | (version)
            ask("m")     | , 'settings': {'metadata': {'calls': 1}}    | metadata.calls
            ask("m")     | , 'settings': {'procedure': [{'bytes': 1}]} | not that step
            ask("other") |                                             | where roles.agent has
            ask("m", route="/v1/chat/completions") |                   | not a model of the profile
            """)
    void aRequestThatTheProfileForbidsIsNeverSent(String calls, String rest, String said) {
        program(calls);
        profile("", Objects.toString(rest, ""));
        Project.Ran ran = runBundle().exits(1);
        assertThat(ran.out() + ran.err()).contains(said);
        assertThat(chats()).isEmpty();
    }

    @Test
    void anAgentsJudgeHasItsOwnContextCapAndUsage() {
        program("ask('m'); ask('j', num_predict=1, num_ctx=999); ask('j', at='STUDY_GATEWAY_JUDGE')");
        profile("", ", 'room': {'context': 512}");

        Project.Ran ran = runBundle().exits(0);

        assertThat(ran.counts("a")).containsExactly(1, 0, 0);
        assertThat(chats())
                .map(chat -> Json.parse(chat).at("/options/num_ctx").asInt(0))
                .containsExactly(512, 999, 0);
        assertThat(ran.json().path("usage"))
                .map(row -> row.path("role").asString() + row.path("calls"))
                .containsExactly("agent1", "judge2");
    }

    @Test
    void aRequestPastWhatMayBeRecordedIsNotSentAndItsReadingNamesItsGoal() {
        program("ask('m'); ask('m')");
        profile("", ", 'record': {'calls': 1, 'duration': '5m'}");

        JsonNode reading = runBundle().json().at("/operations/trials/attributions/0/stops/0");

        assertThat(Stream.of("id", "trial", "goal").map(key -> reading.path(key).asString()))
                .containsExactly("Recorded calls", "r1-s1-a1", "g");
        assertThat(chats()).hasSize(1);
    }
}
