package dev.study.evaluator.internal.observe;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.Text;
import dev.study.evaluator.internal.request.Refusal;
import dev.study.evaluator.internal.request.Request;
import dev.study.evaluator.internal.request.Sighting;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.Proxy;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import okhttp3.Call;
import okhttp3.ConnectionSpec;
import okhttp3.Headers;
import okhttp3.OkHttpClient;
import okhttp3.RequestBody;
import okhttp3.Response;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** The channel {@code http}. A request is sent once, on a connection of its own, and no redirect is followed. */
final class HttpProbe {
    private final Deployment deployment;
    private final long mostBytes;
    private volatile @Nullable Call running;

    HttpProbe(Deployment deployment, long mostBytes) {
        this.deployment = deployment;
        this.mostBytes = mostBytes;
    }

    Sighting send(Request.Http request) throws IOException, Refusal {
        deployment.requireUp(request.serviceId());
        ObjectNode conditions = deployment.conditions(request.serviceId()).put("timeout", request.timeout());
        ObjectNode content = Json.object()
                .put("serviceId", request.serviceId())
                .put("method", request.method())
                .put("path", request.path())
                .put("sent", request.body())
                .putNull("status");
        Call call = client(request, content).newCall(build(request));
        running = call;
        try (Response response = call.execute()) {
            content.put("status", response.code());
            byte[] body = response.body().byteStream().readNBytes((int) mostBytes + 1);
            if (body.length > mostBytes) {
                call.cancel();
                content.put(Sighting.UNMET, "the reply is larger than " + Text.count(mostBytes, "byte"));
            } else {
                Sighting.putText(content, "body", body);
            }
            return deployment.guarded(Sighting.of(content, conditions));
        } catch (IOException e) {
            content.put(
                    Sighting.UNMET,
                    e instanceof InterruptedIOException
                            ? "no whole reply came within " + request.timeout() + " ms"
                            : "the connection ended without a whole reply");
            Sighting seen = deployment.guarded(Sighting.of(content, conditions));
            return request.safe() ? seen : seen.withEffectUnknown();
        }
    }

    private okhttp3.Request build(Request.Http request) {
        var built = new okhttp3.Request.Builder()
                .url(deployment.services().origin(request.serviceId()) + request.path())
                .header("Connection", "close");
        String body = request.body();
        if (body != null) {
            built.header(
                    "Content-Type",
                    Json.parseOrMissing(body).isContainer() ? "application/json" : "text/plain; charset=utf-8");
        }
        if (request.authorization() != null) {
            built.header("Authorization", request.authorization());
        }
        boolean bare = body == null && !List.of("POST", "PUT", "PATCH").contains(request.method());
        return built.method(
                        request.method(),
                        bare
                                ? null
                                : RequestBody.create(
                                        requireNonNullElse(body, "").getBytes(UTF_8)))
                .build();
    }

    private static OkHttpClient client(Request.Http request, ObjectNode content) {
        return new OkHttpClient.Builder()
                .connectionSpecs(List.of(ConnectionSpec.CLEARTEXT))
                .proxy(Proxy.NO_PROXY)
                .retryOnConnectionFailure(false)
                .followRedirects(false)
                .callTimeout(Duration.ofMillis(request.timeout()))
                .readTimeout(Duration.ZERO)
                .writeTimeout(Duration.ZERO)
                .addNetworkInterceptor(chain -> {
                    Response response = chain.proceed(chain.request());
                    Headers headers = response.headers();
                    ObjectNode seen = content.putObject("headers");
                    headers.names()
                            .forEach(name ->
                                    seen.put(name.toLowerCase(Locale.ROOT), String.join(", ", headers.values(name))));
                    // With this header OkHttp would send the request again.
                    return response.newBuilder().removeHeader("Retry-After").build();
                })
                .build();
    }

    /** Any thread may call it. */
    void abort() {
        Call call = running;
        if (call != null) {
            call.cancel();
        }
    }
}
