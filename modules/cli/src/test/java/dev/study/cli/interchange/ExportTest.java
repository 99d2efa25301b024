package dev.study.cli.interchange;

import static org.assertj.core.api.Assertions.assertThat;

import dev.study.cli.ModelCase;
import dev.study.core.internal.io.Json;
import dev.study.testkit.ModelServer;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class ExportTest extends ModelCase {
    private JsonNode read(String file) throws IOException {
        return Json.parse(Files.readAllBytes(project.folder.resolve(file)));
    }

    private String export(int arm) {
        return project.study("export", lastResult(), "--out", "x")
                .exits(0)
                .json()
                .path("logs")
                .path(arm)
                .asString();
    }

    private static List<String> said(JsonNode trajectory) {
        return trajectory
                .path("steps")
                .valueStream()
                .map(step -> step.path("step_id") + " " + step.path("source").asString() + " "
                        + step.path("message").asString())
                .toList();
    }

    @Test
    void aLogComesBackWithItsCountsAndItsUnknownsUnscored() throws IOException {
        var server = serve(request ->
                request.prompt().equals("Q2") ? ModelServer.Answer.error(504, "down") : ModelServer.say(request, "A0"));
        run(3, server.provider("openai", ", resends: 0") + ARM + "repetitions: 2", 1);

        String name = export(0);

        assertThat(name).matches("x/inspect/\\d{4}-\\d\\d-\\d\\dT\\d\\d-\\d\\d-\\d\\d_study-a_\\w+\\.json");
        JsonNode log = read(name);
        assertThat(log.propertyNames())
                .containsExactly("version", "status", "eval", "plan", "results", "stats", "samples");
        assertThat(log.at("/samples/0/model_usage/lab~1a/input_tokens").asInt()).isEqualTo(20);
        assertThat(log.at("/eval/scorers/0/metrics/0/name").asString()).isEqualTo("inspect_ai/accuracy");
        assertThat(log.at("/samples/2/scores")).isEmpty();
        assertThat(log.at("/samples/2/error/message").asString()).contains("down");
        assertThat(log.path("stats").has("model_usage")).isFalse();
        assertThat(log.at("/results/scores/0/metrics/accuracy_low/value").asDouble())
                .isEqualTo(1 / 3.0);
        project.study("import", "inspect", name, "--out", "back").exits(0);
        assertThat(project.study("report", "back").counts("lab/a")).containsExactly(2, 2, 2);
    }

    @Test
    void anExampleInALaterRequestIsToldAndHalfACharacterIsReplaced() throws IOException {
        var server = serve(request -> ModelServer.say(request, "A0"));
        project.write("agent.py", """
                import json, os, urllib.request
                for texts in (["one"], ["shot", "example \\ud83d", "two"]):
                    messages = [{"role": ["user", "assistant"][i % 2], "content": text} for i, text in enumerate(texts)]
                    body = json.dumps({"model": "a", "messages": messages}).encode()
                    urllib.request.urlopen(os.environ["OPENAI_BASE_URL"] + "/chat/completions", body).read()
                print("A0")
                """);
        run(1, server.provider("openai", "") + "arms: {a: {provider: lab, command: [python3, agent.py]}}", 0);

        JsonNode log = read(export(0));

        assertThat(log.at("/samples/0/messages/3/content").asString()).isEqualTo("example \uFFFD");
        assertThat(said(read("x/atif/r1-s1-a1/agent/trajectory.json")))
                .containsExactly(
                        "1 user one",
                        "2 agent A0",
                        "3 user shot",
                        "4 agent example \uFFFD",
                        "5 user two",
                        "6 agent A0");
    }

    @Test
    void aTrajectoryTellsEachMessageOnceWithResultsBesideTheirCalls() throws IOException {
        run(1, """
                goals: [{id: first, input: "{{q}}"}, {id: second, input: again}]
                arms:
                  a:
                    system: Be brief.
                    tools: [{name: look, command: [echo, found]}]
                    script: [{toolCalls: [{name: look, arguments: {for: it}}]}, done, A0]
                """, 0);
        JsonNode log = read(export(0));

        JsonNode trajectory = read("x/atif/r1-s1-a1/agent/trajectory.json");
        assertThat(said(trajectory))
                .containsExactly(
                        "1 system Be brief.", "2 user Q0", "3 agent ", "4 agent done", "5 user again", "6 agent A0");
        JsonNode step = trajectory.at("/steps/2");
        assertThat(step.at("/tool_calls/0/arguments/for").asString()).isEqualTo("it");
        assertThat(step.at("/observation/results/0/content").asString()).isEqualTo("found");
        assertThat(step.at("/observation/results/0/source_call_id")).isEqualTo(step.at("/tool_calls/0/tool_call_id"));
        assertThat(trajectory.at("/final_metrics/total_prompt_tokens").asInt()).isPositive();
        assertThat(log.at("/samples/0/messages/3/role").asString()).isEqualTo("tool");
    }

    @Test
    void aToolCallThatNeverRanHasAnIdOfItsOwn() throws IOException {
        run(1, """
                bounds: {trial: {calls: 1}}
                arms:
                  a:
                    tools: [{name: look, command: [echo, found]}]
                    script: [{toolCalls: [{name: look}, {name: look}, {name: look}]}, A0]
                """, 0);
        export(0);

        assertThat(read("x/atif/r1-s1-a1/agent/trajectory.json").findValuesAsString("tool_call_id"))
                .hasSize(3)
                .doesNotContain("")
                .doesNotHaveDuplicates();
    }

    @Test
    void anArmWithoutExchangesIsToldFromItsGoals() throws IOException {
        run(1, "arms: {a: {recorded: \"{{q}}\"}, ../b: {recorded: \"{{a}}\"}}", 0);

        assertThat(read(export(1)).at("/samples/0/scores/right/value").asString())
                .isEqualTo("C");
        JsonNode trajectory = read("x/atif/r1-s1-a2/agent/trajectory.json");
        assertThat(said(trajectory)).containsExactly("1 user Q0", "2 agent A0");
        assertThat(trajectory.has("final_metrics")).isFalse();
    }

    @Test
    void anExportNeitherOverwritesNorBreaksTheSeal() {
        run(1, "arms: {a: {recorded: \"{{a}}\"}}", 0);
        project.study("export", lastResult(), "--out", "x", "--format", "atif").exits(0);

        assertThat(project.folder.resolve("x/inspect")).doesNotExist();
        assertThat(project.study("export", lastResult(), "--out", "x").exits(64).err())
                .contains("already exists");
        assertThat(project.study("export", lastResult(), "--out", lastResult() + "/x")
                        .exits(64)
                        .err())
                .contains("seal");
    }
}
