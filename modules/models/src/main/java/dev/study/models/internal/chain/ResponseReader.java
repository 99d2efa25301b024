package dev.study.models.internal.chain;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.study.core.Cause;
import dev.study.core.Exchange;
import dev.study.core.Failure;
import dev.study.core.internal.driver.ModelCallContext;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.SecretRedactor;
import dev.study.core.meter.Admission;
import dev.study.core.meter.Ticket;
import dev.study.models.chat.Reply;
import dev.study.models.internal.provider.ModelProvider;
import dev.study.models.internal.wire.OutputSizeCounter;
import dev.study.models.internal.wire.ReplyDecoder;
import dev.study.models.internal.wire.ReplyLineReader;
import dev.study.models.transport.Transport;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Reads one response as it comes in, from the network or from a recording. It masks keys, keeps the bytes and passes
 * them on to a listener.
 */
final class ResponseReader {
    static final String WITHHELD = "the reply spelled out a key, so it was not kept";

    private static final List<String> SAFE_HEADERS =
            List.of("content-type", "retry-after", "retry-after-ms", "request-id", "x-request-id");

    /** A reply may be read whole later on. */
    private static final long LARGEST = 512L << 20;

    /** The most that a stream spends on one token. An event of a hosted provider takes about 300 bytes. */
    private static final int FRAMING_BYTES = 1 << 10;

    /** Further pieces are noted as part of the last, so that a trickle cannot make this list larger than the reply. */
    private static final int MOST_CHUNKS = 1 << 20;

    private static final int LONG_BYTES = 128 << 10;

    /** Decoding takes several times a text's size, and more at once than there are processors would be no faster. */
    private static final Semaphore DECODING_LONG =
            new Semaphore(Runtime.getRuntime().availableProcessors());

    private final PreparedRequest request;
    private final Ticket ticket;
    private final SecretRedactor secrets;
    private final ResponseListener listener;
    private final ReplyDecoder decoder;
    private final SplitSecretDetector splitSecrets;
    private final ReplyBuffer body = new ReplyBuffer();
    private final List<Integer> chunks = new ArrayList<>();
    private final Map<String, String> headers = new TreeMap<>();

    /** More came when the reply was already past its cap. Hanging up is then the only way to stop paying. */
    private boolean runaway;

    private long untilRoom;
    private volatile boolean heard;
    private @Nullable Integer status;
    private @Nullable Failure broken;

    ResponseReader(PreparedRequest request, Ticket ticket, SecretRedactor secrets, ResponseListener listener) {
        this.request = request;
        this.ticket = ticket;
        this.secrets = secrets;
        this.listener = listener;
        this.splitSecrets = new SplitSecretDetector(secrets);
        this.decoder = new ReplyDecoder(request.route(), request.streamed(), request.answerBound());
    }

    /** Sends the request. An abort of the trial stops it, as do {@code millisLeft} and a reply that ignores its cap. */
    void fetch(ModelCallContext trial, long millisLeft) {
        ModelProvider provider = request.provider();
        URI url = request.url();
        Map<String, String> sent = new LinkedHashMap<>(provider.headers());
        sent.putAll(request.headers());
        ReplyLineReader reader = null;
        var send = new InFlightRequest(trial);
        if (millisLeft != Long.MAX_VALUE) {
            String late = provider.name() + " failed, and the request's deadline passed while it was being resent";
            send.giveUpAfter(millisLeft, new Failure(Cause.INFRASTRUCTURE, request.role(), late, null));
        }
        try (send) {
            status = 0;
            Transport.Response response = send.through(
                    provider.transport(), new Transport.Request(request.route().method(), url, sent, request.bytes()));
            try (InputStream in = response.body()) {
                status = response.status();
                untilRoom = RateLimitHeaders.untilRoom(response.headers(), Instant.now());
                response.headers().forEach((name, value) -> {
                    if (SAFE_HEADERS.contains(name)) {
                        headers.put(name, secrets.redactError(value));
                    }
                });
                reader = new ReplyLineReader(in, room(trial.limitsBytes()), lineRoom());
                read(reader);
            }
        } catch (IOException | RuntimeException e) {
            status = e instanceof Transport.NotConnectedException ? null : status;
            broken = send.failure(e, url, request.role());
        }
        if (reader != null) {
            accept(mask(reader.rest()));
        }
    }

    /** What the ticket leaves for the reply. No single line may be longer, since a line is held whole. */
    private long lineRoom() {
        return Math.min(ticket.admission().ceiling().bytes() - request.bytes().length, LARGEST);
    }

    /** Unless the user limits bytes, a stream also has room for the framing of every token that its cap allows. */
    private long room(boolean limitsBytes) {
        long tokens = request.streamed() && succeeded() && !limitsBytes ? request.outputBound() : 0;
        return Math.min(lineRoom() + Math.min(tokens, LARGEST) * FRAMING_BYTES, LARGEST);
    }

    private void read(ReplyLineReader reader) throws IOException {
        while (!decoder.over() && !runaway) {
            byte[] lines = reader.nextLines();
            if (lines.length == 0) {
                broken = reader.pastLimit() ? ticket.tooManyBytes(request.bytes().length + reader.received()) : null;
                return;
            }
            accept(mask(lines));
        }
    }

    private byte[] mask(byte[] bytes) {
        return succeeded()
                ? secrets.redact(bytes)
                : secrets.redactError(new String(bytes, ISO_8859_1)).getBytes(ISO_8859_1);
    }

    void play(Exchange recorded, boolean limitsBytes) {
        status = recorded.status();
        headers.putAll(recorded.headers());
        broken = RecordedReplies.failure(recorded);
        long size = recorded.reply().size();
        if (size > room(limitsBytes)) {
            broken = ticket.tooManyBytes(request.bytes().length + size);
        }
        try (InputStream in = recorded.reply().open()) {
            for (int length : recorded.chunks()) {
                accept(in.readNBytes(length));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void accept(byte[] lines) {
        if (lines.length == 0) {
            return;
        }
        heard = true;
        // A line that a limit cut off is of no use to anyone, and can be as long as that limit.
        boolean cutOff = broken != null && broken.cause() == Cause.CAPACITY && lines[lines.length - 1] != '\n';
        try {
            if (succeeded() && !cutOff) {
                notifyListener(withDecodingPermit(lines.length, () -> decode(lines)));
            }
        } finally {
            // Copied last, since decoding a long line takes several times its size.
            body.write(lines);
            chunks.add(lines.length + (chunks.size() < MOST_CHUNKS ? 0 : chunks.remove(MOST_CHUNKS - 1)));
        }
    }

    /** Gives the lines that may now be passed on. */
    private List<byte[]> decode(byte[] lines) {
        List<byte[]> passed = request.streamed() ? splitSecrets.pass(lines) : List.of(lines);
        OutputSizeCounter outputSize = decoder.volume();
        long before = outputSize.bytes();
        boolean past = outputSize.past(request.outputBound() / request.shape().answers());
        decoder.read(lines);
        runaway |= past && outputSize.bytes() > before;
        return passed;
    }

    private static <T> T withDecodingPermit(long bytes, Supplier<T> decoding) {
        if (bytes < LONG_BYTES) {
            return decoding.get();
        }
        DECODING_LONG.acquireUninterruptibly();
        try {
            return decoding.get();
        } finally {
            DECODING_LONG.release();
        }
    }

    private void notifyListener(List<byte[]> pieces) {
        if (!listener.begun()
                && request.streamed()
                && decoder.over()
                && decoder.finish().isPresent()) {
            return; // a stream that opens with an error can still be sent again unseen
        }
        for (byte[] lines : pieces) {
            listener.received(headers, lines);
        }
    }

    /**
     * Ends the reply, and gives what may be kept of it. A key is masked line by line, so one that shows only when the
     * events are joined is still in the bytes.
     */
    ResponseReader end() {
        withDecodingPermit(body.size(), decoder::finish);
        if (!secrets.isEmpty() && (splitSecrets.foundSecret() || holdsKey(decoder.reply()))) {
            return withheld();
        }
        notifyListener(splitSecrets.rest());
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
    private ResponseReader withheld() {
        var empty = new ResponseReader(request, ticket, secrets, ResponseListener.NONE);
        empty.status = status;
        empty.broken = new Failure(Cause.INFRASTRUCTURE, request.role(), WITHHELD, null);
        return empty;
    }

    /** Milliseconds for which the provider's headers say that its rate limit is used up, or 0. */
    long untilRoom() {
        return untilRoom;
    }

    /** Whether any of the reply has come. Any thread may ask. */
    boolean heard() {
        return heard;
    }

    ReplyDecoder decoder() {
        return decoder;
    }

    /** The bytes that went out and came back. */
    long size() {
        return Math.min(
                request.bytes().length + body.size(),
                ticket.admission().ceiling().bytes());
    }

    /** Hands over the reply's bytes, so it is called once. */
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
                body.take(),
                chunks,
                broken);
    }
}
