package dev.study.models.transport;

import static java.util.Objects.requireNonNull;

import dev.study.core.internal.io.Text;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import okhttp3.ConnectionPool;
import okhttp3.ConnectionSpec;
import okhttp3.Interceptor;
import okhttp3.MediaType;
import okhttp3.OkHttpClient;
import okhttp3.Protocol;
import okhttp3.RequestBody;
import okio.BufferedSink;
import org.jspecify.annotations.Nullable;

/** OkHttp with every retry of its own turned off, since each could be billed. */
final class OkHttpTransport implements Transport {
    static final Transport INSTANCE = new OkHttpTransport();

    /** By whether they speak TLS: loading the trust store is slow, and a local server does not need it. */
    private final Map<Boolean, OkHttpClient> clients = new ConcurrentHashMap<>();

    @Override
    public Response send(Request request, Consumer<Runnable> onCancel) throws IOException {
        var connected = new AtomicBoolean();
        var built = new okhttp3.Request.Builder()
                .url(request.url().toString())
                .method(request.method(), request.method().equals("GET") ? null : new OneShot(request.body()))
                .tag(AtomicBoolean.class, connected);
        request.headers().forEach(built::header);
        okhttp3.Call call = clients.computeIfAbsent("https".equals(request.url().getScheme()), OkHttpTransport::client)
                .newCall(built.build());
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
            throw connected.get() ? e : new NotConnectedException(Text.reason(e), e);
        }
    }

    private static OkHttpClient client(boolean tls) {
        return new OkHttpClient.Builder()
                .connectionSpecs(List.of(tls ? ConnectionSpec.MODERN_TLS : ConnectionSpec.CLEARTEXT))
                .retryOnConnectionFailure(false)
                .followRedirects(false)
                .connectTimeout(Duration.ofSeconds(15))
                .readTimeout(Duration.ZERO)
                .writeTimeout(Duration.ZERO)
                // Servers drop an idle connection after as little as two seconds, and a request sent on a dropped one
                // is lost.
                .connectionPool(new ConnectionPool(4096, 1, TimeUnit.SECONDS))
                .addNetworkInterceptor(OkHttpTransport::onConnection)
                .build();
    }

    private static okhttp3.Response onConnection(Interceptor.Chain chain) throws IOException {
        requireNonNull(chain.request().tag(AtomicBoolean.class)).set(true);
        okhttp3.Response response = chain.proceed(chain.request());
        // An HTTP/1.0 server closes after each reply without saying so. This keeps its connection from being used
        // again.
        if (response.protocol() == Protocol.HTTP_1_0 && !chain.request().isHttps()) {
            requireNonNull(chain.connection()).socket().shutdownOutput();
        }
        return response;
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
