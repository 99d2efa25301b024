package dev.study.cli.gateway;

import static dev.study.testkit.Endpoint.OLLAMA_CHAT;
import static dev.study.testkit.Endpoint.OPENAI_CHAT;
import static dev.study.testkit.Endpoint.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.study.core.internal.io.Json;
import dev.study.testkit.Endpoint;
import dev.study.testkit.ModelServer;
import dev.study.testkit.Slow;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

/** Requests that would cost more than they seem to, or cannot be read. */
@Slow
class GatewayRequestsTest extends UnderBudget {
    @Test
    void aCapThatLimitsNothingIsReplacedByTheRooms() throws Exception {
        try (var server = new ModelServer(Endpoint::answer)) {
            start(5, server.url());
            for (Endpoint endpoint : Endpoint.values()) {
                for (String cap : List.of("", "0", "-1", "null", "\"9\"", "1e30", "50")) {
                    int kept = endpoint == Endpoint.ANTHROPIC && cap.equals("0") ? 0 : CAP;
                    ObjectNode body = endpoint.ask(false);
                    var pointer = tools.jackson.core.JsonPointer.compile(endpoint.cap);
                    if (!cap.isEmpty()) {
                        body.withObject(pointer.head()).set(pointer.last().getMatchingProperty(), Json.parse(cap));
                    }
                    assertThat(open.post(endpoint.trial(), endpoint.path, body.toString())
                                    .statusCode())
                            .isEqualTo(200);
                    assertThat(server.requests
                                    .get(server.requests.size() - 1)
                                    .body()
                                    .at(pointer)
                                    .asInt())
                            .as("%s with the cap %s", endpoint, cap)
                            .isEqualTo(cap.equals("50") ? 50 : kept);
                }
            }
        }
    }

    @Test
    void severalAnswersReserveACapEach() throws Exception {
        try (var server = new ModelServer(Endpoint::answer)) {
            start(2, server.url());

            assertThat(open.post(
                                    1,
                                    OPENAI_CHAT.path,
                                    OPENAI_CHAT.ask(false).put("n", 10).toString())
                            .statusCode())
                    .isEqualTo(200);
            assertThat(open.post(
                                    1,
                                    OPENAI_CHAT.path,
                                    OPENAI_CHAT.ask(false).put("N", 20).toString())
                            .body())
                    .contains("Goal tokens");
            assertThat(open.record(1).calls().get(0).admission().ceiling().tokens())
                    .isGreaterThan(10 * CAP);
            assertThat(server.requests).hasSize(1);
        }
    }

    @Test
    void keysInAnotherCaseCannotUndoWhatWasWrittenIn() throws Exception {
        try (var server = new ModelServer(Endpoint::answer)) {
            start(2, server.url());
            open.post(
                    1,
                    OLLAMA_CHAT.path,
                    json("{'MODEL':'m','messages':[],'options':{'num_predict':5,'seed':1},"
                            + "'OPTIONS':{'num_predict':-1},'Truncate':true,'ſhift':true}"));
            var refusal = open.post(
                    1,
                    OPENAI_CHAT.path,
                    OPENAI_CHAT
                            .ask(false)
                            .put("max_tokens", 5)
                            .put("MAX_TOKENS", 99_999)
                            .toString());

            assertThat(server.requests)
                    .map(ModelServer.Request::body)
                    .containsExactly(
                            Json.parse(
                                    json(
                                            "{'model':'m','messages':[],'options':{'num_predict':100,'seed':1},'truncate':false,'shift':false}")));
            assertThat(refusal.body()).contains("Goal tokens");
        }
    }

    private static byte[] compressed(String encoding, String text) throws IOException {
        var bytes = new ByteArrayOutputStream();
        try (OutputStream out =
                encoding.equals("gzip") ? new GZIPOutputStream(bytes) : new DeflaterOutputStream(bytes)) {
            out.write(text.getBytes(UTF_8));
        }
        return bytes.toByteArray();
    }

    private String postEncoded(int trial, String encoding, byte[] body) throws Exception {
        return OpenTrials.post(open.address(trial) + OPENAI_CHAT.path, body, "content-encoding", encoding)
                .body();
    }

    @Test
    void aCompressedBodyIsCappedAndReservedByWhatItHolds() throws Exception {
        try (var server = new ModelServer(Endpoint::answer)) {
            start(2, server.url());

            assertThat(postEncoded(1, "gzip", compressed("gzip", ASK))).contains("A0");
            assertThat(postEncoded(1, "deflate", compressed("deflate", ASK))).contains("A0");
            assertThat(postEncoded(1, "gzip", compressed("gzip", ASK.replace("Q0", "Q".repeat(LIMIT)))))
                    .contains("Goal tokens");
            assertThat(server.requests)
                    .map(request -> request.body().path("max_tokens").asInt())
                    .containsExactly(CAP, CAP);
        }
    }

    @Test
    void aBodyThatCannotBeReadIsRefusedUnsent() throws Exception {
        try (var server = new ModelServer(Endpoint::answer)) {
            start(7, server.url(), "bytes: 100000");
            String large = " ".repeat(4 << 20) + ASK;

            assertThat(postEncoded(1, "gzip", compressed("gzip", large))).contains("Request bytes");
            assertThat(postEncoded(2, "identity", large.getBytes(UTF_8))).contains("Request bytes");
            assertThat(postEncoded(3, "gzip", ASK.getBytes(UTF_8))).contains("not the gzip");
            assertThat(postEncoded(4, "gzip", Arrays.copyOf(compressed("gzip", ASK), 20)))
                    .contains("not the gzip");
            assertThat(postEncoded(5, "zstd", ASK.getBytes(UTF_8))).contains("use gzip or none");
            assertThat(postEncoded(6, "identity", "[]".getBytes(UTF_8))).contains("not a JSON object");
            assertThat(open.finish().faults()).isEqualTo(Map.of("capacity", 2, "crash", 3, "infrastructure", 1));
            assertThat(server.requests).isEmpty();
        }
    }
}
