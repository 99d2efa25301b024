package dev.study.models.client;

import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.SecretRedactor;
import dev.study.models.chat.Reply;
import dev.study.models.client.ModelException.Kind;
import dev.study.models.internal.chain.RetryBackoff;
import dev.study.models.internal.wire.HttpErrorReply;
import dev.study.models.internal.wire.PromptTruncationCheck;
import dev.study.models.internal.wire.ReplyDecoder;
import dev.study.models.internal.wire.ReplyLineReader;
import dev.study.models.internal.wire.WireRoute;
import dev.study.models.transport.Transport;
import dev.study.spi.internal.Text;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.NullNode;

/**
 * One request, which is sent at most once. One thread runs it, and any thread may cancel it. Interrupting the thread
 * that runs it cancels it too, and leaves that thread interrupted.
 */
public final class ModelCall {
    /** Enough for any error's words. The rest of a refusal is not waited for. */
    private static final int LARGEST_ERROR = 64 << 10;

    private final ServerEndpoint server;
    private final WireRoute route;
    private final JsonNode json;
    private final byte[] body;
    private final Supplier<ReplyDecoder> decoders;
    private final Duration deadline;
    private final int maxReplyBytes;
    private final SecretRedactor secrets = new SecretRedactor();

    // Used only by the thread that runs the call.
    private final ByteArrayOutputStream received = new ByteArrayOutputStream();
    private int status;
    private @Nullable Duration retryAfter;
    private int handedOver;

    // Guarded by the lock, which is never held while the caller's code runs.
    private final Object lock = new Object();
    private final ReplyDecoder decoder;
    private @Nullable CancellableConnection connection;
    private @Nullable Reply whole;
    private boolean started;
    private boolean cancelled;

    ModelCall(ServerEndpoint server, WireRoute route, JsonNode body, long cap, Duration deadline, int maxReplyBytes) {
        boolean streamed = route.streamed(body);
        this.server = server;
        this.route = route;
        this.json = body;
        this.body = Json.bytes(body);
        this.decoders = () -> new ReplyDecoder(route, streamed, cap);
        this.decoder = decoders.get();
        this.deadline = deadline;
        this.maxReplyBytes = maxReplyBytes;
    }

    /**
     * Sends the request and waits for the whole reply.
     *
     * @throws ModelException if there is none
     * @throws IllegalStateException if this call has been run before
     */
    public Reply generate() {
        return stream(piece -> {});
    }

    /**
     * As {@link #generate}, and meanwhile gives {@code text} each new piece of text, in order and on this thread. The
     * pieces are as the server sent them: thinking that a model inlines in {@code <think>} tags is among them, though
     * it is not in the reply's text. If {@code text} throws, the connection is dropped and its exception passes on.
     */
    public Reply stream(Consumer<String> text) {
        synchronized (lock) {
            if (started) {
                throw new IllegalStateException("a call runs once: prepare another to send the request again");
            }
            started = true;
        }
        Transport.Request request = server.request(route, body, secrets);
        try (var opened = new CancellableConnection(deadline)) {
            synchronized (lock) {
                connection = opened;
                requireNotCancelled();
            }
            return run(opened, request, text);
        }
    }

    /**
     * Stops the call, so that the thread running it throws {@link Kind#CANCELLED}, and returns the same {@linkplain
     * ModelException#partial() partial reply}. A call that has not begun sends nothing. One that has already read its
     * terminal event succeeds all the same, and its whole reply is returned. It may be called more than once.
     */
    public Reply cancel() {
        CancellableConnection open;
        Reply partial;
        synchronized (lock) {
            if (whole != null) {
                return whole;
            }
            cancelled = true;
            open = connection;
            partial = partial();
        }
        if (open != null) {
            open.abort();
        }
        return partial;
    }

    private Reply run(CancellableConnection opened, Transport.Request request, Consumer<String> text) {
        boolean succeeded = false;
        try {
            Transport.Response response = opened.send(server.transport(), request);
            status = response.status();
            if (status / 100 != 2) {
                retryAfter =
                        RetryBackoff.asked(response.headers(), Instant.now()).orElse(null);
                throw rejection(response.body());
            }
            Reply reply = read(new ReplyLineReader(response.body(), maxReplyBytes), text);
            Optional<String> cut = PromptTruncationCheck.cut(json, reply.counts());
            if (cut.isPresent()) {
                throw failure(Kind.PROMPT_TOO_LONG, cut.get());
            }
            succeeded = true;
            return reply;
        } catch (IOException e) {
            requireNotStopped();
            if (e instanceof CancellableConnection.DeadlineException) {
                throw failure(
                        Kind.DEADLINE, "no whole reply came within the deadline of " + deadline.toMillis() + " ms");
            }
            throw e instanceof Transport.NotConnectedException
                    ? failure(Kind.UNREACHABLE, "cannot connect: " + Text.reason(e))
                    : failure(Kind.INCOMPLETE, "the connection was lost: " + Text.reason(e));
        } finally {
            if (!succeeded) {
                opened.abort();
            }
        }
    }

    /** Decodes a line at a time, so that nothing is read past a cancel, the limit or the terminal event. */
    private Reply read(ReplyLineReader reader, Consumer<String> text) throws IOException {
        for (byte[] line = reader.nextLine(); line.length > 0; line = reader.nextLine()) {
            Optional<Reply> reply = decode(line, false, text);
            if (reply.isPresent()) {
                return reply.get();
            }
        }
        if (reader.pastLimit()) {
            throw failure(Kind.REPLY_TOO_LARGE, "the reply passed the limit of " + Text.count(maxReplyBytes, "byte"));
        }
        return decode(reader.rest(), true, text).orElseThrow();
    }

    /** Gives the reply once it is whole. */
    private Optional<Reply> decode(byte[] line, boolean last, Consumer<String> text) {
        String piece;
        Optional<String> flaw = Optional.empty();
        Reply reply;
        received.writeBytes(line);
        synchronized (lock) {
            requireNotCancelled();
            decoder.read(line);
            if (last || decoder.over()) {
                flaw = decoder.finish();
                whole = flaw.isEmpty() ? decoder.reply() : null;
            }
            piece = decoder.textFrom(handedOver);
            reply = whole;
        }
        if (!piece.isEmpty()) {
            handedOver += piece.length();
            text.accept(piece);
        }
        if (flaw.isPresent()) {
            // A flaw quotes the reply and may cut a key in two, so its words come from a masked copy.
            ReplyDecoder masked = decoders.get();
            masked.read(secrets.redact(received.toByteArray()));
            throw failure(Kind.INCOMPLETE, masked.finish().orElse("the reply is not the wire's JSON"));
        }
        return Optional.ofNullable(reply);
    }

    private ModelException rejection(InputStream errorBody) {
        var reader = new ReplyLineReader(errorBody, LARGEST_ERROR);
        try {
            for (byte[] lines = reader.nextLines(); lines.length > 0; lines = reader.nextLines()) {
                received.writeBytes(lines);
            }
        } catch (IOException cutOff) {
            requireNotStopped(); // otherwise the status says more than the break does
        }
        received.writeBytes(reader.rest());
        // Its words are shortened only once they are masked, so that no key is cut in two.
        var rejection = HttpErrorReply.read(status, received.toByteArray(), words -> words);
        return failure(rejection.promptTooLong() ? Kind.PROMPT_TOO_LONG : Kind.REJECTED, rejection.message());
    }

    private void requireNotStopped() {
        requireNotCancelled();
        if (Thread.currentThread().isInterrupted()) {
            throw failure(Kind.CANCELLED, "the call was interrupted");
        }
    }

    private void requireNotCancelled() {
        synchronized (lock) {
            if (cancelled) {
                throw failure(Kind.CANCELLED, "the call was cancelled");
            }
        }
    }

    private ModelException failure(Kind kind, String what) {
        String message = server + ": " + Text.line(Text.shorten(secrets.redactError(what), 600));
        return new ModelException(kind, message, status, retryAfter, partial());
    }

    private Reply partial() {
        Reply soFar;
        synchronized (lock) {
            soFar = decoder.reply();
        }
        return new Reply(
                secrets.redact(soFar.text()),
                secrets.redact(soFar.thinking()),
                List.of(),
                null,
                false,
                false,
                Map.of(),
                List.of(),
                NullNode.getInstance());
    }
}
