package dev.study.models.transport;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.study.models.internal.Memoizer;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.net.URI;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import javax.net.ssl.SSLPeerUnverifiedException;
import okhttp3.Connection;
import okhttp3.ConnectionPool;
import okhttp3.ConnectionSpec;
import okhttp3.HttpUrl;
import okhttp3.Interceptor;
import okhttp3.MediaType;
import okhttp3.OkHttpClient;
import okhttp3.Protocol;
import okhttp3.RequestBody;
import okhttp3.ResponseBody;
import okio.BufferedSink;
import org.jspecify.annotations.Nullable;

/** OkHttp with every retry of its own turned off, since each could be billed. */
final class OkHttpTransport implements Transport {
    static final Transport INSTANCE = new OkHttpTransport();

    private static final Pattern IP_ADDRESS = Pattern.compile("[\\d.]+|.*:.*");

    private final Map<Kind, OkHttpClient> clients = new ConcurrentHashMap<>();
    private final Map<String, ConnectionReusePolicy> servers = new ConcurrentHashMap<>();
    private final Memoizer<URI, Target> targets = new Memoizer<>(this::target);

    /**
     * What sets clients apart.
     *
     * @param tls loading the trust store is slow, and a local server does not need it
     * @param named the host may have several addresses, which are worth racing
     */
    private record Kind(boolean tls, boolean named) {}

    private record Target(HttpUrl url, OkHttpClient client, ConnectionReusePolicy reuse) {}

    /** A pooled connection was given up before anything was written on it. */
    private static final class StaleConnectionException extends IOException {}

    @Override
    public Response send(Request request, Consumer<Runnable> onCancel) throws IOException {
        var connected = new AtomicBoolean();
        Target target = targets.of(request.url());
        var built = new okhttp3.Request.Builder()
                .url(target.url())
                .method(request.method(), request.method().equals("GET") ? null : new OneShot(request.body()))
                .tag(AtomicBoolean.class, connected)
                .tag(ConnectionReusePolicy.class, target.reuse());
        request.headers().forEach(built::header);
        okhttp3.Call call = target.client().newCall(built.build());
        onCancel.accept(call::cancel);
        try {
            okhttp3.Response response = call.execute();
            Map<String, String> headers = new HashMap<>();
            for (int i = 0; i < response.headers().size(); i++) {
                headers.put(
                        response.headers().name(i).toLowerCase(Locale.ROOT),
                        response.headers().value(i));
            }
            return new Response(response.code(), headers, response.body().byteStream());
        } catch (IOException e) {
            throw connected.get() ? e : new NotConnectedException(reason(e, target.url()), e);
        }
    }

    /** Java's own words for a refused certificate name neither the cause nor the cure. */
    private static String reason(IOException error, HttpUrl url) {
        if (error instanceof SSLPeerUnverifiedException) {
            return "its certificate is not for " + url.host();
        }
        if (error.getCause() instanceof CertificateException refusal) {
            String why = Text.reason(requireNonNullElse(refusal.getCause(), refusal));
            return "its certificate is not trusted (" + why
                    + "). Java's javax.net.ssl.trustStore names the authorities";
        }
        return Text.reason(error);
    }

    private Target target(URI address) {
        HttpUrl url = HttpUrl.get(address.toString());
        var kind = new Kind(url.isHttps(), !IP_ADDRESS.matcher(url.host()).matches());
        ConnectionReusePolicy policy =
                servers.computeIfAbsent(url.host() + ":" + url.port(), server -> new ConnectionReusePolicy());
        return new Target(url, clients.computeIfAbsent(kind, OkHttpTransport::client), policy);
    }

    private static OkHttpClient client(Kind kind) {
        return new OkHttpClient.Builder()
                .connectionSpecs(List.of(kind.tls() ? ConnectionSpec.MODERN_TLS : ConnectionSpec.CLEARTEXT))
                .retryOnConnectionFailure(false)
                .fastFallback(kind.named())
                .followRedirects(false)
                .connectTimeout(Duration.ofSeconds(15))
                .readTimeout(Duration.ZERO)
                .writeTimeout(Duration.ZERO)
                // Servers drop an idle connection after as little as two seconds, and a request sent on a dropped one
                // is lost.
                .connectionPool(new ConnectionPool(4096, 1, TimeUnit.SECONDS))
                .addInterceptor(OkHttpTransport::pastStaleConnections)
                .addNetworkInterceptor(OkHttpTransport::onConnection)
                .build();
    }

    private static okhttp3.Response pastStaleConnections(Interceptor.Chain chain) throws IOException {
        while (true) {
            try {
                return chain.proceed(chain.request());
            } catch (StaleConnectionException unsent) {
                // The pool has one fewer, and a new connection is never stale.
            }
        }
    }

    private static okhttp3.Response onConnection(Interceptor.Chain chain) throws IOException {
        Connection connection = requireNonNull(chain.connection());
        ConnectionReusePolicy policy = requireNonNull(chain.request().tag(ConnectionReusePolicy.class));
        if (!policy.allows(connection)) {
            throw new StaleConnectionException(); // OkHttp closes the connection of an exchange that fails
        }
        requireNonNull(chain.request().tag(AtomicBoolean.class)).set(true);
        okhttp3.Response response = chain.proceed(chain.request());
        policy.answered(connection, response);
        // An HTTP/1.0 server closes after each reply without saying so. This keeps its connection from being used
        // again.
        if (response.protocol() == Protocol.HTTP_1_0 && !chain.request().isHttps()) {
            connection.socket().shutdownOutput();
        }
        // OkHttp would parse the body's media type with regular expressions, and nothing here asks for it.
        ResponseBody body = response.body();
        return response.newBuilder()
                .body(ResponseBody.create(body.source(), null, body.contentLength()))
                .build();
    }

    /** OkHttp repeats a request after some 503 replies whatever its settings, unless the body says that it cannot be. */
    private static final class OneShot extends RequestBody {
        private final byte[] bytes;

        OneShot(byte[] bytes) {
            this.bytes = bytes;
        }

        @Override
        public @Nullable MediaType contentType() {
            return null;
        }

        @Override
        public long contentLength() {
            return bytes.length;
        }

        @Override
        public boolean isOneShot() {
            return true;
        }

        @Override
        public void writeTo(BufferedSink sink) throws IOException {
            sink.write(bytes);
        }
    }
}
