package dev.study.models.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.study.models.chat.Chat;
import dev.study.models.chat.Reply;
import dev.study.models.client.ModelException.Kind;
import dev.study.models.transport.Transport;
import dev.study.testkit.ModelServer;
import dev.study.testkit.ModelServer.Answer;
import dev.study.testkit.RawServer;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ClientFaultsTest {
    private static final String KEY = "sk-test-0123456789abcdef";
    private static final Chat HELLO = Chat.of("m", "Hello");
    private static final String HALF = "{\"message\":{\"content\":\"half\"},\"done\":false}\n";
    private static final String DONE = "{\"message\":{\"content\":\"\"},\"done\":true}\n";

    private final CountDownLatch hungUp = new CountDownLatch(1);

    private static ModelClient client(String wire, String url) {
        return switch (wire) {
            case "ollama" -> ModelClient.ollama(url);
            case "openai" -> ModelClient.openAi(url);
            default -> ModelClient.anthropic(url);
        };
    }

    private static ModelException failure(Runnable call) {
        return requireNonNull(catchThrowableOfType(ModelException.class, call::run), "the call succeeded");
    }

    /** Sends these lines, then blank ones until the client hangs up. */
    private RawServer stalling(String lines) throws IOException {
        return new RawServer((request, out) -> {
            try {
                out.write(("HTTP/1.1 200 OK\r\n\r\n" + lines).getBytes(UTF_8));
                while (true) {
                    LockSupport.parkNanos(10_000_000);
                    out.print("\n");
                }
            } finally {
                hungUp.countDown();
            }
        });
    }

    private void awaitHangUp() throws InterruptedException {
        assertThat(hungUp.await(30, TimeUnit.SECONDS)).isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"ollama", "openai", "anthropic"})
    void aStreamThatEndsWithoutItsTerminalEventIsIncomplete(String wire) {
        try (var server = new ModelServer(request -> Answer.ok(ModelServer.say(request, "half")
                .body()
                .replace("\"done\":true", "\"done\":false")
                .replace("data: [DONE]", "")
                .replace("message_stop", "ping")))) {
            ModelException error = failure(() -> client(wire, server.url()).generate(HELLO));

            assertThat(error.kind()).isEqualTo(Kind.INCOMPLETE);
            assertThat(error.partial().text()).isEqualTo("half");
            assertThat(error.partial().counts()).isNull();
            assertThat(server.requests).hasSize(1);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {307, 401, 408, 429, 500, 503})
    void aRefusalIsNeitherResentNorFollowed(int status) {
        try (var server = new ModelServer(
                request -> new Answer(status, Map.of("retry-after", "0", "location", "/other"), "no\u001b[0m"))) {
            ModelException error =
                    failure(() -> ModelClient.openAi(server.url()).generate(HELLO));

            assertThat(error.kind()).isEqualTo(Kind.REJECTED);
            assertThat(error.status()).hasValue(status);
            assertThat(error.retryAfter()).hasValue(Duration.ZERO);
            assertThat(error).hasMessageEndingWith("no\\u001b[0m");
            assertThat(server.requests).hasSize(1);
        }
    }

    @Test
    void aClosedPortIsUnreachableAndADroppedConnectionIsNot() throws IOException {
        try (var server = new RawServer((request, out) -> {})) {
            assertThat(failure(() -> ModelClient.ollama(server.url()).generate(HELLO))
                            .kind())
                    .isEqualTo(Kind.INCOMPLETE);
            assertThat(server.requests).hasValue(1);
        }
        ModelException error =
                failure(() -> ModelClient.ollama(ModelServer.closedAddress()).generate(HELLO));

        assertThat(error.kind()).isEqualTo(Kind.UNREACHABLE);
        assertThat(error.status()).isEmpty();
    }

    @Test
    void theDeadlineEndsAReplyThatKeepsTrickling() throws Exception {
        try (var server = stalling(HALF)) {
            ModelClient client = ModelClient.ollama(server.url()).withDeadline(Duration.ofMillis(500));

            assertThat(failure(() -> client.generate(HELLO)).kind()).isEqualTo(Kind.DEADLINE);
        }
    }

    @Test
    void theDeadlineEndsATransportThatIgnoresItAndTheLateReplyIsClosed() throws Exception {
        var release = new CompletableFuture<Boolean>();
        Transport deaf = (request, onCancel) -> {
            release.join();
            return new Transport.Response(200, Map.of(), new ByteArrayInputStream(new byte[0]) {
                @Override
                public void close() {
                    hungUp.countDown();
                }
            });
        };
        ModelClient client = ModelClient.ollama(ModelServer.closedAddress()).withTransport(deaf);

        assertThat(failure(() -> client.withDeadline(Duration.ofMillis(500)).generate(HELLO))
                        .kind())
                .isEqualTo(Kind.DEADLINE);
        release.complete(true);
        awaitHangUp();
    }

    @Test
    void cancellingWakesACallThatWaitsOnASilentServer() throws InterruptedException {
        var arrived = new CountDownLatch(1);
        try (var server = new ModelServer(request -> {
            arrived.countDown();
            new CountDownLatch(1).await();
            return Answer.ok("");
        })) {
            ModelCall call = ModelClient.ollama(server.url()).call(HELLO);
            var running = CompletableFuture.supplyAsync(() -> failure(call::generate));
            arrived.await();

            assertThat(call.cancel().text()).isEmpty();
            assertThat(running.join().kind()).isEqualTo(Kind.CANCELLED);
        }
    }

    @Test
    void anInterruptCancelsAndHangsUp() throws Exception {
        try (var server = stalling(HALF)) {
            ModelException error = failure(() -> ModelClient.ollama(server.url()).stream(
                    HELLO, piece -> Thread.currentThread().interrupt()));

            assertThat(Thread.interrupted()).isTrue();
            assertThat(error.kind()).isEqualTo(Kind.CANCELLED);
            assertThat(error.partial().text()).isEqualTo("half");
            awaitHangUp();
        }
    }

    @Test
    void aConsumersExceptionPassesOnAndHangsUp() throws Exception {
        var mine = new IllegalStateException("mine");
        try (var server = stalling(HALF)) {
            assertThatThrownBy(() -> ModelClient.ollama(server.url()).stream(HELLO, piece -> {
                        throw mine;
                    }))
                    .isSameAs(mine);
            awaitHangUp();
        }
    }

    @Test
    void aCallEndsAtItsTerminalEventRunsOnceAndIsThenBeyondCancelling() throws Exception {
        try (var server = stalling(HALF + DONE)) {
            ModelCall early = ModelClient.ollama(server.url()).call(HELLO);
            ModelCall late = ModelClient.ollama(server.url()).call(HELLO);

            early.cancel();
            Reply reply = late.generate();

            assertThat(failure(early::generate).kind()).isEqualTo(Kind.CANCELLED);
            assertThat(late.cancel()).isEqualTo(reply);
            assertThatThrownBy(late::generate).isInstanceOf(IllegalStateException.class);
            assertThat(server.requests).hasValue(1);
            awaitHangUp();
        }
    }

    @Test
    void aReplyMayFillItsLimitAndNotPassIt() {
        try (var server = new ModelServer(request -> Answer.ok(HALF + DONE))) {
            ModelClient client = ModelClient.ollama(server.url());
            int size = (HALF + DONE).length();

            ModelException error =
                    failure(() -> client.withMaxReplyBytes(size - 1).generate(HELLO));

            assertThat(error.kind()).isEqualTo(Kind.REPLY_TOO_LARGE);
            assertThat(error.partial().text()).isEqualTo("half");
            assertThat(client.withMaxReplyBytes(size).generate(HELLO).text()).isEqualTo("half");
        }
    }

    @ParameterizedTest
    @CsvSource({"200, REPLY_TOO_LARGE", "500, REJECTED"})
    void aLineWithoutEndIsGivenUp(int status, Kind kind) throws IOException {
        try (var server = new RawServer((request, out) -> {
            out.write("HTTP/1.1 %d Status\r\n\r\n".formatted(status).getBytes(UTF_8));
            while (true) {
                out.write("x".repeat(4096).getBytes(UTF_8));
            }
        })) {
            ModelClient client = ModelClient.ollama(server.url()).withMaxReplyBytes(100_000);

            assertThat(failure(() -> client.generate(HELLO)).kind()).isEqualTo(kind);
        }
    }

    @Test
    void noErrorHoldsAKeyOrTheStartOfOne() {
        List<Answer> echoes = List.of(
                Answer.error(401, "bad key " + KEY),
                Answer.error(401, "x".repeat(575) + KEY),
                Answer.ok("x".repeat(110) + KEY),
                Answer.ok(HALF.replace("half", KEY) + "{\"error\":\"" + KEY + "\"}\n"));
        for (Answer echo : echoes) {
            try (var server = new ModelServer(request -> echo)) {
                ModelClient plain = ModelClient.ollama(server.url());
                for (ModelClient client : List.of(
                        plain.withKey(KEY),
                        plain.withHeaders(() -> Map.of("X-Pass", "Bearer " + KEY)),
                        ModelClient.ollama(server.url() + "?key=" + KEY),
                        plain.withKey(KEY).withTransport((request, onCancel) -> {
                            throw new IOException(request.headers().toString());
                        }))) {
                    ModelException error = failure(() -> client.generate(HELLO));

                    assertThat(error + " " + error.partial() + client).doesNotContain("sk-t");
                    assertThat(error).hasNoCause();
                }
            }
        }
    }

    @Test
    void headersAreAskedForEachRequestAndABadOneIsRefusedUnsent() {
        var tokens = new AtomicInteger();
        try (var server = new ModelServer(request -> ModelServer.say(request, "fine"))) {
            ModelClient keyed = ModelClient.openAi(server.url()).withKey(KEY + "\n");
            ModelClient rotating =
                    keyed.withHeaders(() -> Map.of("Authorization", "Bearer t" + tokens.incrementAndGet()));

            Stream.of(keyed, rotating, rotating).forEach(client -> client.generate(HELLO));

            assertThatThrownBy(() -> keyed.withHeaders(() -> Map.of("X-Pass", KEY + "\r\nHost: x"))
                            .generate(HELLO))
                    .hasMessage("the value of header x-pass is not plain ASCII on one line");
            assertThat(server.requests)
                    .map(request -> request.headers().get("authorization"))
                    .containsExactly("Bearer " + KEY, "Bearer t1", "Bearer t2");
        }
    }

    @Test
    void theCallersTransportCarriesTheRequestAndMaySplitTheReplyAnywhere() {
        List<Transport.Request> sent = new CopyOnWriteArrayList<>();
        Transport byteByByte = (request, onCancel) -> {
            sent.add(request);
            return new Transport.Response(
                    200, Map.of(), new ByteArrayInputStream((HALF.replace("half", "語😀") + DONE).getBytes(UTF_8)) {
                        @Override
                        public synchronized int read(byte[] buffer, int offset, int length) {
                            return super.read(buffer, offset, 1);
                        }
                    });
        };

        Reply reply = ModelClient.ollama(ModelServer.closedAddress() + "/prefix/")
                .withTransport(byteByByte)
                .generate(HELLO);

        assertThat(reply.text()).isEqualTo("語😀");
        assertThat(sent).map(Object::toString).containsExactly("POST /prefix/api/chat");
        assertThat(new String(sent.get(0).body(), UTF_8))
                .contains("\"truncate\":false", "\"shift\":false", "\"num_predict\":4096");
    }
}
