package dev.study.cli.agents;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.study.core.Cause;
import dev.study.core.Role;
import dev.study.core.Stop;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.Sha256;
import dev.study.core.meter.Reading;
import dev.study.testkit.ModelServer;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class WindowTest extends AgentCase {
    /** An estimate of 54 tokens as a message. */
    private static final String LONG = "x".repeat(200);

    private static String goals(int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> "{id: g%d, input: '%d%s'}".formatted(i, i, LONG.substring(1)))
                .collect(Collectors.joining(", ", "goals: [", "]\n"));
    }

    private static List<String> contents(JsonNode request) {
        return request.path("messages")
                .valueStream()
                .map(message -> message.path("content").stringValue())
                .toList();
    }

    @Test
    void eachRequestsReadingIsKeptWithItsAdmissionAndNamesItsBytes() {
        ModelServer server = serve(request -> ModelServer.say(request, "{}"));

        run(1, server.provider("openai", "") + goals(1) + """
                arms:
                  a:
                    model: lab/a
                    system: Be brief
                    schema: {type: object}
                    gauge: {scale: 1.5, overhead: 10}
                    tools: [{name: t, command: [cat]}]
                """, 0);

        String digest = Sha256.of(server.requests.get(0).raw().getBytes(UTF_8));
        assertThat(calls().get(0).admission().reading()).isEqualTo(new Reading(List.of(6L, 54L), 20, 5, 138, digest));
        assertThat(trials.get(0).evidence()).isEmpty();
    }

    @Test
    void aProjectionBeyondTheRoomIsNeverSent() {
        ModelServer server = serve(request -> ModelServer.say(request, "A0"));

        run(1, server.arm() + goals(3) + "room: {context: 200, output: 50, safety: 37}", 0);

        assertThat(server.requests).as("the second takes exactly the 113").hasSize(2);
        assertThat(failure().stop()).isEqualTo(Stop.of("window", "Projected tokens", 113L, 172L));
        assertThat(rows("window").get(0).path("messages")).hasSize(5);
    }

    @Test
    void olderTurnsAreSummarisedAndTheSummaryIsCarriedOn() {
        run(1, goals(7) + """
                room: {context: 300, output: 100, recap: 20}
                arms: {a: {options: {stop: [.]}, script: [a, b, c, first, d, e, f, second, g]}}
                """, 0);

        List<JsonNode> requests = requests();
        assertThat(roles()).filteredOn(Role.SUMMARY::equals).hasSize(2);
        assertThat(contents(requests.get(3)).get(1))
                .contains("User: 0x", "Assistant: c")
                .doesNotContain("3x");
        assertThat(requests.get(3).path("options")).isEqualTo(Json.parse(json("{'num_predict':20,'num_ctx':300}")));
        assertThat(contents(requests.get(4))).singleElement().asString().contains("first\n\n3x");
        assertThat(contents(requests.get(7)).get(1))
                .contains("first", "User: 3x")
                .doesNotContain("0x");
        assertThat(rows("summary").get(1)).isEqualTo(Json.parse(json("{'messages':6,'text':'second'}")));
    }

    @Test
    void aHistoryTooLongForOneSummaryTakesSeveralThatEachFit() {
        run(
                1,
                goals(4) + "room: {context: 200, output: 10, recap: 60}\narms: {a: {script: [a, b, c, " + "s".repeat(60)
                        + ", two, d]}}",
                0);

        assertThat(calls())
                .filteredOn(call -> call.admission().role() == Role.SUMMARY)
                .hasSize(2)
                .allMatch(call -> call.admission().reading().projected() <= 140);
    }

    @Test
    void aSummaryRequestThatCannotFitIsAWindowStop() {
        run(1, goals(2) + "room: {context: 120, output: 10, recap: 60}\narms: {a: {script: [a, b, c]}}", 0);

        assertThat(failure().role()).isEqualTo(Role.SUMMARY);
        assertThat(failure().stop().layer()).isEqualTo("window");
        assertThat(roles()).containsExactly(Role.AGENT);
    }

    @Test
    void noSummaryIsPaidForWhenTheGoalAloneCannotFit() {
        run(
                1,
                "goals: [{id: a, input: hi}, {id: b, input: " + LONG + "}]\n"
                        + "room: {context: 60, output: 10, recap: 5}\narms: {a: {script: [a, b, c]}}",
                0);

        assertThat(failure().role()).isEqualTo(Role.AGENT);
        assertThat(roles()).containsExactly(Role.AGENT);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {content: " ", thinking: hm}     | CONTENT  | the summary is blank
            {content: half, truncated: true} | CAPACITY | room.recap
            """)
    void aBlankOrCutSummaryFailsTheGoalAndIsNotItsProduct(String summary, Cause cause, String message) {
        run(
                1,
                goals(2) + "room: {context: 200, output: 100, recap: 20}\narms: {a: {script: [a, " + summary + ", b]}}",
                0);

        assertThat(failure().cause()).isEqualTo(cause);
        assertThat(failure().role()).isEqualTo(Role.SUMMARY);
        assertThat(failure().message()).contains(message);
        assertThat(trials.get(0).attempt().observations().get(1).product()).isNull();
    }

    @Test
    void roundsOfToolsAreSummarisedWholeAndTheGoalAndNewestResultsStay() {
        String round = "{toolCalls: [{name: t}, {name: t}]}, ";

        run(
                1,
                "room: {context: 400, output: 200, recap: 20}\narms: {a: {tools: [{name: t, command: [echo, " + LONG
                        + "]}], script: [" + round + round + "gist, A0]}}",
                0);

        JsonNode last = requests().get(3).path("messages");
        assertThat(contents(requests().get(2)).get(1)).contains("[calls t {}]", "Tool t: x");
        assertThat(last)
                .map(message -> message.path("role").stringValue())
                .containsExactly("user", "assistant", "tool", "tool");
        assertThat(last.at("/0/content").stringValue()).endsWith("gist\n\nQ0");
        assertThat(last.findValuesAsString("tool_call_id")).containsExactly("call_3", "call_4");
        assertThat(last.findValuesAsString("id")).containsExactly("call_3", "call_4");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            room: {recap: 10}                           | recap needs a context
            room: {context: 100, output: 50, recap: 50} | would fill the 50
            gauge: {scale: 0}                           | must be above 0
            """)
    void aMistakeInTheRoomOrGaugeIsRefused(String keys, String message) {
        assertThat(refusal("arms: {a: {model: ollama/x, " + keys + "}}")).contains(message);
    }
}
