package dev.study.cli.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.study.core.internal.io.Json;
import dev.study.testkit.Endpoint;
import dev.study.testkit.RawServer;
import dev.study.testkit.Slow;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** What a program gets of a stream in which a provider echoes its key a piece at a time. */
@Timeout(120)
@Slow
class GatewayKeysTest extends UnderBudget {
    private static final List<Map.Entry<Endpoint, String>> EVENTS = List.of(
            Map.entry(Endpoint.OLLAMA_CHAT, "{'message':{'content':'%s'}}\n"),
            Map.entry(Endpoint.OLLAMA_GENERATE, "{'thinking':'%s'}\n"),
            Map.entry(Endpoint.OPENAI_CHAT, "data: {'choices':[{'index':0,'delta':{'content':'%s'}}]}\n\n"),
            Map.entry(
                    Endpoint.OPENAI_CHAT,
                    "data: {'choices':[{'index':1,'delta':{'content':'%s'}},{'index':0,'delta':{'content':'.'}}]}\n\n"),
            Map.entry(
                    Endpoint.OPENAI_CHAT,
                    "data: {'choices':[{'delta':{'tool_calls':[{'index':0,'function':{'arguments':'%s'}}]}}]}\n\n"),
            Map.entry(
                    Endpoint.OPENAI_RESPONSES,
                    "data: {'type':'response.function_call_arguments.delta','delta':'%s'}\n\n"),
            Map.entry(Endpoint.ANTHROPIC, "data: {'type':'content_block_delta','index':0,'delta':{'text':'%s'}}\n\n"));

    @Test
    void noPieceOfASpelledKeyReachesTheProgramOrTheResult() throws Exception {
        RawServer.Script spelling = (request, out) -> {
            out.print(RawServer.OK);
            String event =
                    Endpoint.json(EVENTS.get(Integer.parseInt(request.model())).getValue());
            for (String piece : List.of("It is sk-the", "-real", "-key.")) {
                out.print(event.formatted(piece));
                Thread.sleep(20);
            }
        };
        try (var server = new RawServer(spelling)) {
            start(EVENTS.size(), server.url());
            for (int i = 0; i < EVENTS.size(); i++) {
                Endpoint endpoint = EVENTS.get(i).getKey();
                String ask = endpoint.ask(true).put("model", String.valueOf(i)).toString();

                assertThat(open.post(i + 1, endpoint.path, ask).body())
                        .contains("spelled out a key")
                        .doesNotContain("sk-the", "-real", "-key.");
            }
            assertThat(open.finish().faults()).isEqualTo(Map.of("infrastructure", EVENTS.size()));
        }
    }

    @Test
    void aKeyInTheJoinedPartsOfAWholeReplyIsWithheldToo() throws Exception {
        String parts = "[{'text':'It is sk-the'},{'text':'-real-key.'}]";
        String reply = Endpoint.json("{'choices':[{'message':{'content':" + parts + "},'finish_reason':'stop'}]}");
        try (var server = new RawServer((request, out) -> out.print(RawServer.OK + reply))) {
            start(1, server.url());
            Endpoint endpoint = Endpoint.OPENAI_CHAT;

            assertThat(open.post(1, endpoint.path, endpoint.ask(false).toString())
                            .body())
                    .contains("spelled out a key")
                    .doesNotContain("sk-the", "-real-key");
            assertThat(open.finish().faults()).isEqualTo(Map.of("infrastructure", 1));
        }
    }

    @Test
    void textThatOnlyStartsLikeAKeyFlowsOnWhole() throws Exception {
        var heard = new CountDownLatch(1);
        String event = Endpoint.json("{'response':'%s'}\n");
        String last = Endpoint.json("{'response':'sk-the','done':true,'prompt_eval_count':2,'eval_count':4}\n");
        RawServer.Script script = (request, out) -> {
            out.print(RawServer.OK + event.formatted("a ta") + event.formatted("sk-the") + event.formatted("ory asks"));
            heard.await();
            out.print(last);
        };
        try (var server = new RawServer(script)) {
            start(1, server.url());
            Endpoint endpoint = Endpoint.OLLAMA_GENERATE;
            var request = OpenTrials.request(open.address(1) + endpoint.path, Json.bytes(endpoint.ask(true)));
            var text = new StringBuilder();
            try (var lines = new BufferedReader(new InputStreamReader(
                    OpenTrials.HTTP
                            .send(request, HttpResponse.BodyHandlers.ofInputStream())
                            .body(),
                    UTF_8))) {
                for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                    text.append(Json.parse(line).path("response").asString());
                    if (line.contains("asks")) {
                        heard.countDown();
                    }
                }
            }

            assertThat(text).hasToString("a task-theory askssk-the");
            assertThat(open.finish().faults()).isEmpty();
        }
    }
}
