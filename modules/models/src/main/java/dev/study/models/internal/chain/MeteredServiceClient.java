package dev.study.models.internal.chain;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.study.core.Exchange;
import dev.study.core.Failure;
import dev.study.core.Role;
import dev.study.core.internal.driver.ModelCallContext;
import dev.study.core.internal.driver.StoredExchanges;
import dev.study.core.internal.io.SecretRedactor;
import dev.study.core.meter.Ask;
import dev.study.core.meter.Source;
import dev.study.core.meter.Ticket;
import dev.study.core.meter.Usage;
import dev.study.models.transport.Transport;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Sends one trial's requests to the user's own HTTP service. They are admitted, recorded and replayed like a model's,
 * but never resent, since a service may act on each. What the service spends is unknown.
 */
public final class MeteredServiceClient implements AutoCloseable {
    private static final String PROVIDER = "http";
    private static final String SESSION = "study-session";
    private static final long LARGEST = 512L << 20;

    private final ModelCallContext trial;
    private final SecretRedactor secrets;
    private final RecordedReplies recordedReplies;
    private final String session;

    public MeteredServiceClient(ModelCallContext trial, SecretRedactor secrets) {
        this.trial = trial;
        this.secrets = secrets;
        StoredExchanges recording = trial.recording();
        this.recordedReplies = new RecordedReplies(recording);
        this.session = Stream.of(recording.resumed(), recording.replayed(), recording.spare())
                .flatMap(List::stream)
                .flatMap(exchange -> Stream.ofNullable(exchange.headers().get(SESSION)))
                .findFirst()
                .orElseGet(() -> UUID.randomUUID().toString());
    }

    /** A name that no other trial or run has. A replayed or resumed trial keeps its own, so that its requests match. */
    public String session() {
        return session;
    }

    /** Returns an exchange whose reply is whole, whatever its status, or throws {@link FailureException}. */
    public Exchange post(URI url, Map<String, String> headers, byte[] body) {
        String route = secrets.redact(url.getRawPath() + (url.getRawQuery() == null ? "" : "?" + url.getRawQuery()));
        Optional<RecordedReplies.StoredReply> stored = recordedReplies.take(route, secrets.redact(body));
        if (stored.isEmpty() && !recordedReplies.allowsLive()) {
            throw recordedReplies.unanswered(trial, ask(body, Source.REPLAY), route, secrets.redact(body));
        }
        Source source = stored.map(RecordedReplies.StoredReply::source).orElse(Source.LIVE);
        Ticket ticket = trial.admit(ask(body, source));
        Received received = stored.map(answer -> Received.of(answer.exchange()))
                .orElseGet(() -> fetch(new Transport.Request("POST", url, headers, body), ticket));
        var exchange = new Exchange(
                ticket.admission().ticket(),
                ticket.admission().goal(),
                Role.AGENT,
                PROVIDER,
                route,
                Exchange.Body.of(body),
                received.status(),
                Map.of(SESSION, session),
                Exchange.Body.of(received.body()),
                List.of(received.body().length),
                received.failure());
        trial.record(exchange);
        var usage = new Usage(null, (long) body.length + received.body().length, null, null);
        if (received.failure() != null) {
            ticket.fail(received.failure(), usage);
            throw trial.fail(received.failure());
        }
        ticket.settle(usage);
        return exchange;
    }

    private static Ask ask(byte[] body, Source source) {
        return new Ask(Role.AGENT, 0, body.length, null, Long.MAX_VALUE, true, source);
    }

    /** An error is where a service echoes a key, however short, and nobody grades it. */
    private byte[] mask(int status, byte[] body) {
        return status / 100 == 2
                ? secrets.redact(body)
                : secrets.redactError(new String(body, ISO_8859_1)).getBytes(ISO_8859_1);
    }

    private record Received(
            @Nullable Integer status, byte[] body, @Nullable Failure failure) {
        static Received of(Exchange stored) {
            return new Received(stored.status(), stored.reply().bytes(), RecordedReplies.failure(stored));
        }
    }

    private Received fetch(Transport.Request request, Ticket ticket) {
        int room = (int) Math.min(ticket.admission().ceiling().bytes() - request.body().length, LARGEST);
        try (var send = new InFlightRequest(trial)) {
            try {
                Transport.Response response = send.through(Transport.standard(), request);
                try (InputStream in = response.body()) {
                    byte[] body = in.readNBytes(room + 1);
                    return body.length > room
                            ? new Received(
                                    response.status(),
                                    new byte[0],
                                    ticket.tooManyBytes((long) request.body().length + body.length))
                            : new Received(response.status(), mask(response.status(), body), null);
                }
            } catch (IOException e) {
                return new Received(
                        e instanceof Transport.NotConnectedException ? null : 0,
                        new byte[0],
                        send.failure(e, request.url(), Role.AGENT));
            }
        }
    }

    /** Call it when a goal has done its work. */
    public void goalDone() {
        trial.ifLastGoal(() -> recordedReplies.lastGoalDone(trial));
    }

    @Override
    public void close() {
        recordedReplies.close(trial);
    }
}
