package dev.study.cli.providers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.study.cli.ModelCase;
import dev.study.cli.Project.Ran;
import dev.study.core.Cause;
import dev.study.testkit.ModelServer;
import dev.study.testkit.ModelServer.Answer;
import dev.study.testkit.ModelServer.Request;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WiresTest extends ModelCase {
    @Test
    void geminiIsBuiltInForArmsAndJudgesAndReplaysByModel() {
        ModelServer server = serve(request -> {
            String model = request.path().replaceAll(".*/|:.*", "");
            String text = model.equals("judge") ? "{\\'reason\\':\\'Yes\\',\\'verdict\\':\\'achieved\\'}" : model;
            return ModelServer.events(
                    json("{'candidates':[{'content':{'parts':[{'text':'" + text + "'}]},'finishReason':'STOP'}]}"));
        });
        project.environment.putAll(
                Map.of("GOOGLE_GEMINI_BASE_URL", server.url(), "GEMINI_API_KEY", "made-up-0123456789"));

        Ran ran = run(1, """
                arms: {right: {model: gemini/A0}, wrong: {model: gemini/A1}}
                judges: [{model: gemini/judge}]
                criteria: [{id: same, assertion: {equals: "{{a}}"}}, {id: kind, assertion: {semantic: "Is it kind?"}}]
                """, 0);

        assertThat(ran.counts("right")).containsExactly(1, 0, 0);
        assertThat(ran.counts("wrong")).containsExactly(0, 1, 0);
        assertThat(server.requests)
                .allSatisfy(
                        request -> assertThat(request.headers()).containsEntry("x-goog-api-key", "made-up-0123456789"));
        int sent = server.requests.size();
        assertThat(project.run("--replay", lastResult()).exits(0).counts("wrong"))
                .containsExactly(0, 1, 0);
        assertThat(server.requests).hasSize(sent);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            model: openai/gpt-5.6                                                  | /chat/completions
            model: openai/gpt-5.6, tools: [{name: t, command: [cat]}]              | /responses
            model: openai/gpt-5.6, tools: [{name: t, command: [cat]}], route: chat | /chat/completions
            model: openai/gpt-5-pro                                                | /responses
            model: openai/gpt-4o, route: responses                                 | /responses
            """)
    void anArmTakesTheRouteThatItNeedsOrAsksFor(String arm, String path) {
        ModelServer server = serve(WiresTest::answer);
        project.environment.put("OPENAI_BASE_URL", server.url());

        Ran ran = run(1, "arms: {a: {" + arm + ", options: {reasoning_effort: low}}}", 0);

        assertThat(ran.counts("a")).containsExactly(1, 0, 0);
        assertThat(server.requests).map(Request::path).containsExactly(path);
        String effort = path.equals("/responses") ? "/reasoning/effort" : "/reasoning_effort";
        assertThat(server.requests.get(0).body().at(effort).asString()).isEqualTo("low");
    }

    @Test
    void mistralIsNotAskedForItsCounts() {
        ModelServer server = serve(ModelServer::quiz);
        project.environment.put("MISTRAL_BASE_URL", server.url());

        assertThat(run(1, "arms: {a: {model: mistral/m}}", 0).spent("tokens")).isEqualTo(60);
        assertThat(server.requests.get(0).raw()).doesNotContain("stream_options");
    }

    @Test
    void aSchemaOrARouteThatTheWireWouldRefuseIsRefusedFirst() {
        assertThat(refusal("arms: {a: {model: anthropic/m, schema: {type: integer, minimum: 0}}}"))
                .contains("has minimum");
        assertThat(refusal("arms: {a: {model: openai/gpt-5, schema: {enum: [a]}}}"))
                .contains("type: object");
        assertThat(refusal("arms: {a: {model: anthropic/m, route: responses}}")).contains("no choice of route");
    }

    @ParameterizedTest
    @CsvSource({"pause_turn, INFRASTRUCTURE", "schema_enforcement_failed, CONTENT"})
    void noToolRunsAfterAnEndingThatIsNoAnswer(String ending, Cause cause) {
        ModelServer server = serve(request -> Answer.ok(json(
                "{'content':[{'type':'tool_use','id':'c','name':'t','input':{}}],'stop_reason':'" + ending + "'}")));

        run(
                1,
                server.provider("anthropic", "") + "arms: {a: {model: lab/a, tools: [{name: t, command: [cat]}]}}",
                cause == Cause.CONTENT ? 0 : 1);

        assertThat(failure().cause()).isEqualTo(cause);
        assertThat(failure().message()).contains(ending);
        assertThat(calls()).hasSize(1);
    }

    @Test
    void aToolCallThatTheServerCouldNotReadIsTheModelsMistake() {
        ModelServer server = serve(request -> new Answer(400, Map.of(), json("{'error':{'code':'tool_use_failed'}}")));

        run(1, server.arm(), 0);

        assertThat(failure().cause()).isEqualTo(Cause.CONTENT);
    }

    @Test
    void reasoningThatACapLeavesOutMayStreamPastIt() {
        String thought = json("{'choices':[{'delta':{'reasoning_content':'" + "hm ".repeat(1000) + "'}}]}");
        ModelServer server =
                serve(request -> Answer.ok(ModelServer.events(thought, thought).body()
                        + ModelServer.quiz(request).body()));
        project.environment.put("XAI_BASE_URL", server.url());

        assertThat(run(1, "arms: {a: {model: xai/grok, room: {output: 64}}}", 0).counts("a"))
                .containsExactly(1, 0, 0);
    }

    private static Answer answer(Request request) {
        return request.path().equals("/responses")
                ? ModelServer.events(
                        json(
                                "{'type':'response.completed','response':{'output':[{'type':'message','content':[{'text':'A0'}]}]}}"))
                : ModelServer.quiz(request);
    }
}
