package dev.study.models.internal.chain;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.study.core.Cause;
import dev.study.core.Exchange;
import dev.study.core.Failure;
import dev.study.core.internal.driver.Trial;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.Secrets;
import dev.study.core.meter.Admission;
import dev.study.core.meter.Ticket;
import dev.study.models.chat.Reply;
import dev.study.models.internal.provider.Addresses;
import dev.study.models.internal.provider.Provider;
import dev.study.models.internal.wire.Decoder;
import dev.study.models.transport.Transport;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** One send's reply as it comes in, from the network or from a recording. It keeps what came, and passes it on. */
final class Arrival {
    private static final List<String> SAFE_HEADERS =
            List.of("content-type", "retry-after", "retry-after-ms", "request-id", "x-request-id");

    /** A reply is held in memory whole. */
    private static final long LARGEST = 512L << 20;

    private final Prepared request;
    private final Ticket ticket;
    private final Secrets secrets;
    private final Listener listener;
    private final Decoder decoder;
    private final Spelling spelling;
    private final ByteArrayOutputStream body = new ByteArrayOutputStream();
    private final List<Integer> chunks = new ArrayList<>();
    private final Map<String, String> headers = new TreeMap<>();
    private @Nullable Integer status;
    private @Nullable Failure broken;

    Arrival(Prepared request, Ticket ticket, Secrets secrets, Listener listener) {
        this.request = request;
        this.ticket = ticket;
        this.secrets = secrets;
        this.listener = listener;
        this.spelling = new Spelling(secrets);
        this.decoder =
                new Decoder(request.route(), request.streamed(), request.shape().cap());
    }

    /** Sends the request. Only an abort of the trial stops it before its end, or {@code millisLeft} running out. */
    void fetch(Trial trial, long millisLeft) {
        Provider provider = request.provider();
        URI url = Addresses.below(provider.url(), request.route().path());
        Map<String, String> sent = new LinkedHashMap<>(provider.headers());
        sent.putAll(request.headers());
        var send = new Send(trial);
        if (millisLeft != Long.MAX_VALUE) {
            String late = provider.name() + " failed, and the request's deadline passed while it was being resent";
            send.giveUpAfter(millisLeft, new Failure(Cause.INFRASTRUCTURE, request.role(), late, null));
        }
        try (send) {
            status = 0;
            Transport.Response response =
                    send.through(provider.transport(), new Transport.Request("POST", url, sent, request.bytes()));
            try (InputStream in = response.body()) {
                status = response.status();
                response.headers().forEach((name, value) -> {
                    if (SAFE_HEADERS.contains(name)) {
                        headers.put(name, secrets.redactError(value));
                    }
                });
                read(in);
            }
        } catch (IOException | RuntimeException e) {
            status = e instanceof Transport.NotConnectedException ? null : status;
            broken = send.failure(e, url, request.role());
        }
    }

    /** Passes on whole lines only: a client can use no less, and a key that a read has split is whole again. */
    private void read(InputStream in) throws IOException {
        long room = Math.min(ticket.admission().ceiling().bytes() - request.bytes().length, LARGEST);
        var unfinished = new ByteArrayOutputStream();
        byte[] buffer = new byte[8192];
        try {
            for (int size = in.read(buffer); size >= 0; size = decoder.over() ? -1 : in.read(buffer)) {
                if (size > room) {
                    broken =
                            ticket.tooManyBytes((long) request.bytes().length + body.size() + unfinished.size() + size);
                    return;
                }
                room -= size;
                int end = size;
                while (end > 0 && buffer[end - 1] != '\n') {
                    end--;
                }
                if (end > 0) {
                    unfinished.write(buffer, 0, end);
                    accept(mask(unfinished.toByteArray()));
                    unfinished.reset();
                }
                unfinished.write(buffer, end, size - end);
            }
        } finally {
            accept(mask(unfinished.toByteArray()));
        }
    }

    private byte[] mask(byte[] bytes) {
        return succeeded()
                ? secrets.redact(bytes)
                : secrets.redactError(new String(bytes, ISO_8859_1)).getBytes(ISO_8859_1);
    }

    void play(Exchange recorded) {
        status = recorded.status();
        headers.putAll(recorded.headers());
        byte[] bytes = recorded.reply().bytes();
        int from = 0;
        for (int length : recorded.chunks()) {
            int to = (int) Math.min((long) from + length, bytes.length);
            accept(Arrays.copyOfRange(bytes, from, to));
            from = to;
        }
        broken = Tape.failure(recorded);
        long total = (long) request.bytes().length + bytes.length;
        if (total > ticket.admission().ceiling().bytes()) {
            broken = ticket.tooManyBytes(total);
        }
    }

    private void accept(byte[] lines) {
        if (lines.length == 0) {
            return;
        }
        body.writeBytes(lines);
        chunks.add(lines.length);
        if (succeeded()) {
            tell(request.streamed() ? spelling.pass(lines) : List.of(lines));
            decoder.read(lines);
        }
    }

    private void tell(List<byte[]> pieces) {
        pieces.forEach(lines -> listener.received(headers, lines));
    }

    /**
     * Ends the reply, and gives what may be kept of it. A key is masked line by line, so one that shows only when the
     * events are joined is still in the bytes.
     */
    Arrival end() {
        if (!secrets.isEmpty() && (spelling.spelled() || holdsKey(decoder.reply()))) {
            return withheld();
        }
        tell(spelling.rest());
        return this;
    }

    private boolean holdsKey(Reply reply) {
        return secrets.foundIn(reply.text())
                || secrets.foundIn(reply.thinking())
                || reply.calls().stream().anyMatch(call -> secrets.foundIn(Json.text(call.arguments())));
    }

    private boolean succeeded() {
        return status != null && status / 100 == 2;
    }

    /** This reply without its bytes, as a failure. */
    private Arrival withheld() {
        var empty = new Arrival(request, ticket, secrets, Listener.NONE);
        empty.status = status;
        empty.broken = new Failure(
                Cause.INFRASTRUCTURE, request.role(), "the reply spelled out a key, so it was not kept", null);
        return empty;
    }

    Decoder decoder() {
        return decoder;
    }

    /** The bytes that went out and came back. */
    long size() {
        return Math.min(
                (long) request.bytes().length + body.size(),
                ticket.admission().ceiling().bytes());
    }

    Exchange exchange() {
        Admission admission = ticket.admission();
        return new Exchange(
                admission.ticket(),
                admission.goal(),
                request.role(),
                request.provider().name(),
                request.route().path(),
                Exchange.Body.of(request.bytes()),
                status,
                headers,
                Exchange.Body.of(body.toByteArray()),
                chunks,
                broken);
    }
}
