package dev.study.cli.providers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.study.cli.ModelCase;
import dev.study.cli.Project.Ran;
import dev.study.core.Cause;
import dev.study.testkit.ModelServer;
import dev.study.testkit.ModelServer.Answer;
import dev.study.testkit.RawServer;
import dev.study.testkit.Slow;
import java.io.IOException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Servers that go on past the output cap. */
@Slow
class IgnoredCapTest extends ModelCase {
    private static final String LIMITS = """
            room: {output: 100}
            concurrency: 1
            prices: {lab/a: {input: 0, output: 1000}}
            """;

    /** An arm that posts one request to the gateway, and answers rightly whatever comes back. */
    private String program(String path, String body) {
        project.write("ask.py", """
                import os, urllib.request
                try:
                    urllib.request.urlopen(os.environ["STUDY_GATEWAY"] + "%s", b'%s').read()
                finally:
                    print("A0")
                """.formatted(path, json(body)));
        return "arms: {a: {command: [python3, ask.py], provider: lab}}\n";
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            openai    | {'choices':[{'delta':{'content':' word'}}]}
            openai    | {'choices':[{'delta':{'content':'7'}}]}
            openai    | {'choices':[{'delta':{'reasoning_content':' word'}}]}
            openai    | {'choices':[{'delta':{'tool_calls':[{'index':0,'function':{'arguments':' word'}}]}}]}
            anthropic | {'type':'content_block_delta','index':0,'delta':{'text':' word'}}
            anthropic | {'type':'content_block_delta','index':0,'delta':{'thinking':' word'}}
            ollama    | {'message':{'content':' word'}}
            ollama    | {'message':{'thinking':' word'}}
            responses | {'type':'response.output_text.delta','delta':' word'}
            responses | {'type':'response.reasoning_text.delta','delta':' word'}
            """)
    void anEndlessStreamIsHungUpOnAndEndsTheSeries(String wire, String event) throws IOException {
        String piece = wire.equals("ollama") ? json(event) + "\n" : "data: " + json(event) + "\n\n";
        try (var endless = new RawServer((request, out) -> {
            out.print(RawServer.OK);
            while (true) {
                out.print(piece);
            }
        })) {
            String provider = "providers: {lab: {wire: %s, url: \"%s\"}}\n"
                    .formatted(wire.replace("responses", "openai"), endless.url());
            String arm = wire.equals("responses") ? program("/v1/responses", "{'model':'a','stream':true}") : ARM;

            Ran ran = run(3, provider + arm + LIMITS, 1);

            assertThat(ran.err()).contains("lab/a ignored the cap of 100 tokens", "capField");
            assertThat(ran.counts("a")).containsExactly(0, 0, 3);
            assertThat(calls()).singleElement().satisfies(call -> {
                assertThat(call.charged().tokens())
                        .isGreaterThan(call.admission().ceiling().tokens());
                assertThat(call.charged().usd().doubleValue()).isBetween(0.1, 1.5);
            });
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"/v1/chat/completions", "/api/chat", "/v1/messages"})
    void aReplyThatIsNotStreamedIsChargedAsCountedAndEndsTheSeries(String path) {
        ModelServer server =
                serve(request -> Answer.ok(ModelServer.say(request, "A0").body().replace(":40", ":5000")));
        String wire = path.contains("/api/") ? "ollama" : path.contains("messages") ? "anthropic" : "openai";
        String arm = program(path, "{'model':'a','stream':false,'messages':[]}");

        Ran ran = run(3, server.provider(wire, "") + arm + LIMITS + "bounds: {series: {tokens: 2000}}", 1);

        assertThat(ran.err()).contains("sent about 5000", "capField");
        assertThat(failure().cause()).isEqualTo(Cause.INFRASTRUCTURE);
        assertThat(ran.spent("tokens")).isEqualTo(5020);
        assertThat(server.requests).hasSize(1);
    }

    @Test
    void theCapIsNamedThoughOtherTrialsThenMetTheSeriesLimit() {
        ModelServer server = serve(request -> ModelServer.events(
                json("{'choices':[{'delta':{'content':'%s'}}]}".formatted("word".repeat(1000))), "[DONE]"));
        String limits = LIMITS.replace("concurrency: 1", "concurrency: 4") + "bounds: {series: {usd: 0.15}}";

        assertThat(run(20, server.arm() + limits, 1).err()).contains("capField").doesNotContain("would pass");
        assertThat(server.requests).hasSize(1);
    }

    @Test
    void aLongTextWithoutCountsIsChargedByItsLengthAndEndsItsReplayToo() {
        ModelServer server = serve(request -> ModelServer.events(
                json("{'choices':[{'delta':{'content':'%s'}}]}".formatted("word".repeat(1000))), "[DONE]"));

        assertThat(run(2, server.arm() + LIMITS, 1).err()).contains("sent about 1000", "capField");
        assertThat(calls().get(0).charged().usd()).isEqualByComparingTo("1");
        assertThat(project.run("--replay", lastResult(), "--out", "again")
                        .exits(1)
                        .err())
                .contains("capField");
        assertThat(server.requests).hasSize(1);
    }

    @Test
    void aStreamOfSingleLettersAndEmptyEventsWithinItsCapIsGraded() {
        Stream<String> letters =
                "word ".repeat(100).chars().boxed().flatMap(letter -> Stream.of(Character.toString(letter), ""));
        String[] events = Stream.concat(
                        letters.map(piece -> json("{'choices':[{'delta':{'content':'%s'}}]}".formatted(piece))),
                        Stream.of("[DONE]"))
                .toArray(String[]::new);

        run(1, serve(request -> ModelServer.events(events)).arm() + LIMITS, 0);

        assertThat(failure()).isNull();
    }
}
