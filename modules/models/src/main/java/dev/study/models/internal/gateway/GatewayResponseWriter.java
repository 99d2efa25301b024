package dev.study.models.internal.gateway;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.sun.net.httpserver.HttpExchange;
import dev.study.core.Exchange;
import dev.study.core.Failure;
import dev.study.core.internal.io.Json;
import dev.study.models.internal.chain.ResponseListener;
import dev.study.models.internal.wire.WireProtocol;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import okio.Buffer;
import org.jspecify.annotations.Nullable;

/**
 * Writes one response to a client of the gateway. If the client hangs up, the provider's reply is still read, and
 * charged.
 */
final class GatewayResponseWriter implements ResponseListener {
    /** Clients retry most other statuses, and a refusal is final. */
    private static final int REFUSED = 400;

    /** A chunk of usage alone. Inside a JSON string its quotes would be escaped, so no text can look like one. */
    private static final Pattern USAGE_CHUNK =
            Pattern.compile("(?md)^data:(?=.*\"choices\"\\s*:\\s*\\[\\s*])(?=.*\"usage\"\\s*:\\s*\\{).*\\n?(\\r?\\n)?");

    /** The JDK's server keeps a buffer of twice the largest write for as long as the connection lasts. */
    private static final int PIECE = 32 << 10;

    private final HttpExchange http;
    private final WireProtocol wire;
    private final Buffer held = new Buffer();
    private boolean streamed;
    private boolean dropUsage;
    private boolean begun;
    private boolean gone;
    private boolean passedOn;
    private volatile @Nullable Failure holding;
    private Consumer<Failure> faults = failure -> {};

    GatewayResponseWriter(HttpExchange http, WireProtocol wire) {
        this.http = http;
        this.wire = wire;
    }

    static void refuse(HttpExchange http, WireProtocol wire, int status, String message) {
        GatewayRequestReader.receive(http, 0);
        new GatewayResponseWriter(http, wire).error(status, message);
    }

    /** {@code dropUsage} is for a client that did not ask for usage, and may not expect a chunk without choices. */
    void expect(boolean streamed, boolean dropUsage) {
        this.streamed = streamed;
        this.dropUsage = dropUsage;
    }

    /** {@code faults} is told of each provider's fault that keeps this client from its reply. */
    void reportTo(Consumer<Failure> faults) {
        this.faults = faults;
    }

    @Override
    public boolean begun() {
        return begun;
    }

    @Override
    public void held(Failure why) {
        held.clear();
        http.getResponseHeaders().clear();
        holding = new Failure(
                why.cause(), why.role(), "the program gave up while its request was held: " + why.message(), null);
        faults.accept(holding);
    }

    /** What it would mean if the program ended now, while its request is held and it has had nothing. */
    Optional<Failure> holding() {
        return Optional.ofNullable(holding);
    }

    @Override
    public boolean handles(Exchange exchange, Failure failure) {
        faults.accept(failure);
        passedOn = true;
        if (begun) {
            // Some clients take a stream that just ends for a whole one.
            fail(failure);
        } else {
            exchange.headers().forEach(http.getResponseHeaders()::set);
            byte[] body = exchange.reply().bytes();
            write(requireNonNull(exchange.status()), body.length == 0 ? -1 : body.length, body);
        }
        return true;
    }

    /** Whether the client was given a provider's error to handle. */
    boolean passedOn() {
        return passedOn;
    }

    /** Whether the client is known to have hung up. */
    boolean gone() {
        return gone;
    }

    @Override
    public void received(Map<String, String> headers, byte[] lines) {
        if (!begun) {
            headers.forEach(http.getResponseHeaders()::set);
        }
        // A stream's piece without a line end is its last, and may be a torn event, which would garble our error.
        if (!streamed || lines[lines.length - 1] != '\n') {
            held.write(lines);
        } else {
            write(200, 0, shown(lines));
        }
    }

    private byte[] shown(byte[] lines) {
        return dropUsage
                ? USAGE_CHUNK
                        .matcher(new String(lines, ISO_8859_1))
                        .replaceAll("")
                        .getBytes(ISO_8859_1)
                : lines;
    }

    /** Sends what was held until the chain accepted the reply: all of one that is not streamed. */
    void finish() {
        write(200, streamed ? 0 : held.size(), shown(held.readByteArray()));
    }

    void fail(Failure failure) {
        String message = "study: " + failure.cause() + ": " + failure.message();
        if (begun) {
            write(200, 0, wire.errorEvent(message).getBytes(UTF_8));
        } else {
            error(REFUSED, message);
        }
    }

    private void error(int status, String message) {
        http.getResponseHeaders().set("content-type", "application/json");
        http.getResponseHeaders().set("x-should-retry", "false");
        boolean head = http.getRequestMethod().equals("HEAD");
        byte[] body = head ? new byte[0] : Json.bytes(wire.error(message));
        write(status, head ? -1 : body.length, body);
    }

    /** {@code length} is 0 for a body that is sent in chunks. */
    private void write(int status, long length, byte[] bytes) {
        try {
            if (!begun) {
                begun = true;
                holding = null;
                http.sendResponseHeaders(status, length);
            }
            if (!gone && bytes.length > 0) {
                for (int from = 0; from < bytes.length; from += PIECE) {
                    http.getResponseBody().write(bytes, from, Math.min(PIECE, bytes.length - from));
                }
                http.getResponseBody().flush();
            }
        } catch (IOException hungUp) {
            gone = true;
        }
    }
}
