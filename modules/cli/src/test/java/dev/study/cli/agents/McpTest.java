package dev.study.cli.agents;

import static org.assertj.core.api.Assertions.assertThat;

import dev.study.core.Cause;
import dev.study.core.KeptFile;
import dev.study.core.Role;
import dev.study.core.internal.io.Json;
import dev.study.testkit.Slow;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

@Slow
class McpTest extends AgentCase {
    private String arm(String calls, String server, String more) {
        return "arms: {a: {tools: [{mcp: %s%s}], script: [{toolCalls: [%s]}, A0]%s}}\n"
                .formatted(NotebookServer.command(pids()), server, calls, more);
    }

    @Test
    void aServersToolsAreOfferedAndRunInTheTrialsFolder() throws IOException {
        project.environment.put("OPENAI_API_KEY", "sk-of-the-provider");
        String calls = "{name: read}, {name: write, arguments: {text: 'héllo {{q}}'}}, {name: erase}, {name: read},"
                + " {name: write, arguments: {text: 7}}, {name: variables}, {name: die}, {name: read}";

        run(1, arm(calls, "", ", deny: [erase], keep: changes, env: {MINE: x}"), 0);

        JsonNode offered = requests().get(0).path("tools");
        assertThat(offered).hasSize(7);
        assertThat(offered.path(0).path("function"))
                .isEqualTo(Json.parse(json("{'name':'write','description':'Does write',"
                        + "'parameters':{'type':'object','properties':{'text':{'type':'string'}}}}")));
        assertThat(results()).hasSize(7).startsWith("!cannot read", "written", "héllo Q0");
        assertThat(results().get(3)).startsWith("!").contains("string");
        assertThat(results().get(4)).contains("MINE", "STUDY_TRIAL").doesNotContain("OPENAI");
        assertThat(results().subList(5, 7))
                .allMatch(told -> told.startsWith("!the tool's server exited with status 3"));
        assertThat(rows("denial")).hasSize(1);
        assertThat(trials.get(0).attempt().files()).map(KeptFile::path).containsExactly("note.txt");
        assertNoProcessLeft();
    }

    @Test
    void aServerThatHangsIsStoppedWithItsChildren() throws IOException {
        run(1, arm("{name: hang}", "", "") + "bounds: {request: {duration: 1s}}", 0);

        assertThat(failure().cause()).isEqualTo(Cause.DEADLINE);
        assertThat(failure().role()).isEqualTo(Role.TOOL);
        assertNoProcessLeft();
    }

    @Test
    void aTimeoutIsToldToTheModelAndAFloodEndsTheTrial() throws IOException {
        run(1, arm("{name: hang}, {name: flood}", ", timeout: 5s", "") + "bounds: {request: {bytes: 9000}}", 0);

        assertThat(results().get(0)).isEqualTo("!the tool's server ran out of time");
        assertThat(failure().stop().id()).isEqualTo("Request bytes");
        assertNoProcessLeft();
    }

    @Test
    void denyingAToolThatTheServerLacksEndsTheSeriesBeforeAnyCall() throws IOException {
        run(2, arm("{name: erase}", "", ", deny: [erse]") + "concurrency: 1", 1);

        assertThat(failure().message()).contains("no tool \"erse\" to deny", "\"erase\"");
        assertThat(calls()).isEmpty();
        assertThat(trials.get(1).attempt().executed()).isFalse();
        assertNoProcessLeft();
    }

    @Test
    void aServerThatCannotStartIsNoFaultOfTheModels() {
        run(1, "arms: {a: {script: [A0], tools: [{mcp: [sh, -c, 'echo no config >&2; exit 2']}]}}", 1);

        assertThat(failure().cause()).isEqualTo(Cause.INFRASTRUCTURE);
        assertThat(failure().message()).contains("did not start", "status 2: no config");
    }
}
