package dev.study.models.client;

import dev.study.models.chat.Chat;
import dev.study.models.chat.Reply;
import dev.study.models.internal.provider.ServerUrls;
import dev.study.models.internal.wire.ChatRoute;
import dev.study.models.internal.wire.WireProtocol;
import dev.study.models.internal.wire.WireRoute;
import dev.study.models.internal.wire.Wires;
import dev.study.models.transport.Transport;
import dev.study.spi.internal.Text;
import java.time.Duration;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import tools.jackson.databind.node.ObjectNode;

/**
 * A client for an Ollama, OpenAI, Anthropic or Gemini server, or for any server that speaks one of their wires.
 *
 * <p>Each call sends one request, and nothing sends it again. It gives a {@link Reply} only when the wire's terminal
 * event has come, and otherwise throws {@link ModelException}. A reply that met its output cap is whole, and says so
 * in {@link Reply#capped()}.
 *
 * <p>A client is immutable, may be shared between threads, needs no closing, and reads no environment variable.
 */
public final class ModelClient {
    /** Hosted models count their thinking as output, so get more. */
    private static final long HOSTED_CAP = 16_384;

    private static final long USUAL_CAP = 4_096;
    private static final int LARGEST_REPLY = 1 << 30;

    private final ServerEndpoint server;
    private final Duration deadline;
    private final int maxReplyBytes;

    private ModelClient(ServerEndpoint server, Duration deadline, int maxReplyBytes) {
        this.server = server;
        this.deadline = deadline;
        this.maxReplyBytes = maxReplyBytes;
    }

    /**
     * A client for Ollama's own API, at an address such as {@code http://127.0.0.1:11434}. It forbids the server to
     * drop any of a prompt: one that does not fit fails as {@link ModelException.Kind#PROMPT_TOO_LONG}, and a reply
     * that fills the context ends there, capped.
     */
    public static ModelClient ollama(String url) {
        return of(Wires.OLLAMA, url);
    }

    /** A client for OpenAI's wire. The address includes the version, as in {@code https://api.openai.com/v1}. */
    public static ModelClient openAi(String url) {
        return of(Wires.OPENAI, url);
    }

    /** A client for Anthropic's wire. The address has no version, as in {@code https://api.anthropic.com}. */
    public static ModelClient anthropic(String url) {
        return of(Wires.ANTHROPIC, url);
    }

    /** A client for Gemini's wire. The address has no version, as in {@code https://generativelanguage.googleapis.com}. */
    public static ModelClient gemini(String url) {
        return of(Wires.GEMINI, url);
    }

    private static ModelClient of(WireProtocol wire, String url) {
        return new ModelClient(ServerEndpoint.at(wire, url), Duration.ofMinutes(10), 64 << 20);
    }

    /** Sends this key, less any surrounding white space, in the header that the wire uses. */
    public ModelClient withKey(String key) {
        return new ModelClient(server.withKey(key), deadline, maxReplyBytes);
    }

    /**
     * Asks {@code headers} once for each request, on the calling thread and before the deadline starts. They replace
     * the client's own of the same name, and their values are kept out of errors. If it throws, nothing is sent.
     */
    public ModelClient withHeaders(Supplier<Map<String, String>> headers) {
        return new ModelClient(server.withHeaders(headers), deadline, maxReplyBytes);
    }

    /** Sends through {@code transport}, which is used from a thread that belongs to the call. */
    public ModelClient withTransport(Transport transport) {
        return new ModelClient(server.withTransport(transport), deadline, maxReplyBytes);
    }

    /** Limits each call as a whole, from connecting to the terminal event. The default is ten minutes. */
    public ModelClient withDeadline(Duration limit) {
        if (limit.isNegative() || limit.isZero()) {
            throw new IllegalArgumentException("the deadline must be above 0, got " + limit);
        }
        return new ModelClient(server, limit, maxReplyBytes);
    }

    /** Limits the body of each reply, the framing of its events included. The default is 64 MiB, the most 1 GiB. */
    public ModelClient withMaxReplyBytes(int limit) {
        if (limit < 1 || limit > LARGEST_REPLY) {
            throw new IllegalArgumentException("the reply limit must be from 1 byte to 1 GiB, got " + limit);
        }
        return new ModelClient(server, deadline, limit);
    }

    /** Waits for the whole reply. */
    public Reply generate(Chat chat) {
        return call(chat).generate();
    }

    /** Waits for the whole reply, and hands over its text meanwhile, as {@link ModelCall#stream} does. */
    public Reply stream(Chat chat, Consumer<String> text) {
        return call(chat).stream(text);
    }

    /**
     * Prepares a call that can be cancelled. Nothing is sent yet. Options that set no output cap get one: 16,384
     * tokens at OpenAI's, Anthropic's and Google's own services, else 4,096.
     */
    public ModelCall call(Chat chat) {
        ChatRoute route = chat.tools().isEmpty()
                ? server.wire().chatRoute(chat.model())
                : server.wire().toolRoute(chat.model());
        return call(route, route.encode(chat));
    }

    /**
     * Prepares a call with a body in the wire's own form, for what a {@link Chat} cannot say. A copy of the body is
     * sent, with the same cap and the same rule against truncation as any other.
     *
     * @param path {@code /api/chat} or {@code /api/generate} for Ollama, {@code /chat/completions} or {@code /responses}
     *     for OpenAI, {@code /v1/messages} for Anthropic, {@code /v1beta/models/MODEL:generateContent} for Gemini
     */
    public ModelCall call(String path, ObjectNode body) {
        WireRoute route = server.wire()
                .route(path)
                .orElseThrow(() -> new IllegalArgumentException("the %s wire has no %s: it has %s"
                        .formatted(
                                server.wire(),
                                Text.quote(path),
                                server.wire().routes().stream()
                                        .map(WireRoute::path)
                                        .toList())));
        return call(route, body.deepCopy());
    }

    private ModelCall call(WireRoute route, ObjectNode body) {
        boolean openAi = ServerUrls.hostedByOpenAi(server.url());
        boolean hosted = openAi
                || (server.wire() != Wires.OLLAMA
                        && server.url()
                                .toString()
                                .startsWith(server.wire().service().url()));
        WireRoute.CostBounds shape = route.shape(
                body,
                new WireRoute.RequestDefaults(hosted ? HOSTED_CAP : USUAL_CAP, null, null, null, openAi, null, false));
        return new ModelCall(server, route, body, shape.cap(), deadline, maxReplyBytes);
    }

    @Override
    public String toString() {
        return server.toString();
    }
}
