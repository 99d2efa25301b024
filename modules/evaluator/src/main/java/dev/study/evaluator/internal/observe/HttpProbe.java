package dev.study.evaluator.internal.observe;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.study.core.internal.io.Json;
import dev.study.evaluator.internal.request.ObservationRefusedException;
import dev.study.evaluator.internal.request.ObservationRequest;
import dev.study.evaluator.internal.request.ProbeResult;
import dev.study.evaluator.internal.request.Upload;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.ProtocolException;
import java.net.Proxy;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import okhttp3.Call;
import okhttp3.ConnectionSpec;
import okhttp3.CookieJar;
import okhttp3.EventListener;
import okhttp3.FormBody;
import okhttp3.Headers;
import okhttp3.MediaType;
import okhttp3.MultipartBody;
import okhttp3.OkHttpClient;
import okhttp3.RequestBody;
import okhttp3.Response;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * Answers requests on the channel {@code http} by calling a delivery's service. A request is sent once, on a connection
 * of its own, and no redirect is followed.
 */
final class HttpProbe {
    private final DeliveryServices deliveryServices;
    private final long mostBytes;
    private final CheckCookies cookies = new CheckCookies();
    private volatile @Nullable Call running;

    HttpProbe(DeliveryServices deliveryServices, long mostBytes) {
        this.deliveryServices = deliveryServices;
        this.mostBytes = mostBytes;
    }

    ProbeResult send(ObservationRequest.Http request, Upload.FileSource files)
            throws IOException, ObservationRefusedException {
        deliveryServices.use(request.serviceId());
        ObjectNode conditions = deliveryServices
                .conditions(request.serviceId())
                .put("timeout", request.timeout().millis());
        ObjectNode content = Json.object()
                .put("serviceId", request.serviceId())
                .put("method", request.method())
                .put("path", request.path())
                .put("sent", request.body())
                .putNull("status");
        okhttp3.Request built = build(request, files);
        // A request with a Cookie header of its own stands apart, so that it can be a stranger's.
        CookieJar jar = request.headers().containsKey("cookie") ? CookieJar.NO_COOKIES : cookies;
        jar.loadForRequest(built.url())
                .forEach(cookie -> content.withArrayProperty("cookiesSent").add(cookie.name()));
        Call call = client(request, content, jar).newCall(built);
        running = call;
        try (Response response = call.execute()) {
            byte[] body = response.body().byteStream().readNBytes((int) mostBytes + 1);
            if (body.length > mostBytes) {
                call.cancel();
                content.put(ProbeResult.UNMET, "the reply is larger than " + Text.count(mostBytes, "byte"));
            } else {
                ProbeResult.putText(content, "body", body);
            }
            return deliveryServices.after(ProbeResult.of(content, conditions));
        } catch (IOException e) {
            int status = content.path("status").asInt(0);
            if (e instanceof ProtocolException && (status == 204 || status == 205)) {
                // OkHttp refuses a Content-Length on a reply that has no body. Browsers and curl accept it.
                return deliveryServices.after(ProbeResult.of(content.put("body", ""), conditions));
            }
            content.put(
                    ProbeResult.UNMET,
                    e instanceof InterruptedIOException
                            ? "no whole reply came within " + request.timeout().millis() + " ms"
                            : "the connection ended without a whole reply");
            if (e instanceof InterruptedIOException) {
                ProbeResult.putTimedOut(content, request.timeout());
            }
            ProbeResult seen = deliveryServices.after(ProbeResult.of(content, conditions));
            return request.safe() ? seen : seen.withEffectUnknown();
        }
    }

    private okhttp3.Request build(ObservationRequest.Http request, Upload.FileSource files)
            throws IOException, ObservationRefusedException {
        var built = new okhttp3.Request.Builder()
                .url(deliveryServices.services().origin(request.serviceId()) + request.path())
                .header("Connection", "close");
        String body = request.body();
        if (body != null) {
            // Broken JSON goes as JSON too, or a check could not see how a service answers it.
            built.header(
                    "Content-Type",
                    body.matches("(?s)\\s*[{\\[].*") ? "application/json" : "text/plain; charset=utf-8");
        }
        request.headers().forEach(built::header);
        if (request.form() != null) {
            return built.method(request.method(), encode(request.form(), files)).build();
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

    private static RequestBody encode(ObservationRequest.Form form, Upload.FileSource source)
            throws IOException, ObservationRefusedException {
        if (!form.multipart()) {
            var plain = new FormBody.Builder();
            form.fields().forEach((name, values) -> values.forEach(value -> plain.add(name, value)));
            return plain.build();
        }
        var parts = new MultipartBody.Builder().setType(MultipartBody.FORM);
        form.fields().forEach((name, values) -> values.forEach(value -> parts.addFormDataPart(name, value)));
        for (Map.Entry<String, List<Upload>> field : form.files().entrySet()) {
            for (Upload file : field.getValue()) {
                parts.addFormDataPart(
                        field.getKey(),
                        file.filename(),
                        RequestBody.create(file.bytes(source), MediaType.get(file.contentType())));
            }
        }
        return parts.build();
    }

    private static OkHttpClient client(ObservationRequest.Http request, ObjectNode content, CookieJar jar) {
        return new OkHttpClient.Builder()
                .connectionSpecs(List.of(ConnectionSpec.CLEARTEXT))
                .proxy(Proxy.NO_PROXY)
                .cookieJar(jar)
                .retryOnConnectionFailure(false)
                .followRedirects(false)
                .callTimeout(Duration.ofMillis(request.timeout().millis()))
                .readTimeout(Duration.ZERO)
                .writeTimeout(Duration.ZERO)
                .eventListener(new EventListener() {
                    @Override
                    public void responseHeadersEnd(Call call, Response response) {
                        Headers headers = response.headers();
                        ObjectNode seen = content.put("status", response.code()).putObject("headers");
                        headers.names()
                                .forEach(name -> seen.put(
                                        name.toLowerCase(Locale.ROOT), String.join(", ", headers.values(name))));
                    }
                })
                // The status is noted by now. OkHttp would act on some: it refuses a 407, and may repeat after a 503.
                .addNetworkInterceptor(chain -> {
                    Response response = chain.proceed(chain.request());
                    return response.code() < 400
                            ? response
                            : response.newBuilder().code(400).build();
                })
                .build();
    }

    void forgetCookies() {
        cookies.clear();
    }

    /** Any thread may call it. */
    void abort() {
        Call call = running;
        if (call != null) {
            call.cancel();
        }
    }
}
