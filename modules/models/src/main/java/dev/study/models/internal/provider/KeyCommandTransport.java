package dev.study.models.internal.provider;

import dev.study.core.StudyException;
import dev.study.core.internal.io.SecretRedactor;
import dev.study.models.transport.Transport;
import dev.study.process.internal.LaunchSpec;
import dev.study.process.internal.ProcessResult;
import dev.study.process.internal.ProcessRunner;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Adds to each request the bearer token that a provider's {@code keyCommand} prints. The command is run again when
 * the provider refuses the token, so Study need not know how long one lasts.
 */
final class KeyCommandTransport implements Transport {
    private static final Duration TIME = Duration.ofMinutes(1);
    private static final int LONGEST_TOKEN = 64 * 1024;

    private final String provider;
    private final LaunchSpec command;
    private final SecretRedactor secrets;
    private final Transport next;
    private @Nullable String token;

    KeyCommandTransport(String provider, LaunchSpec command, SecretRedactor secrets, Transport next) {
        this.provider = provider;
        this.command = command;
        this.secrets = secrets;
        this.next = next;
    }

    /** Refuses a run for which the command gives no token. */
    void requireToken() {
        try {
            token(null);
        } catch (NotConnectedException e) {
            throw StudyException.config("provider " + provider + " cannot be called: " + e.getMessage());
        }
    }

    @Override
    public Response send(Request request, Consumer<Runnable> onCancel) throws IOException {
        String first = token(null);
        Response response = next.send(with(request, first), onCancel);
        if (response.status() != 401) {
            return response;
        }
        String fresh;
        try {
            fresh = token(first);
        } catch (NotConnectedException noOther) {
            return response; // The refusal stands, and ends the series.
        }
        if (fresh.equals(first)) {
            return response;
        }
        // A request that was refused for its token was neither run nor billed, so this is still one call.
        response.body().close();
        return next.send(with(request, fresh), onCancel);
    }

    private static Request with(Request request, String token) {
        Map<String, String> headers = new LinkedHashMap<>(request.headers());
        headers.put("authorization", "Bearer " + token);
        return new Request(request.method(), request.url(), headers, request.body());
    }

    /** Requests that were refused together share one new token. */
    private synchronized String token(@Nullable String refused) throws NotConnectedException {
        if (token == null || token.equals(refused)) {
            try {
                token = run();
            } catch (IOException e) {
                throw new NotConnectedException("its keyCommand " + secrets.redactError(Text.reason(e)), e);
            }
        }
        return token;
    }

    private String run() throws IOException {
        ProcessResult finished = new ProcessRunner(command).complete(new byte[0], LONGEST_TOKEN, TIME);
        String printed = finished.text().orElse("").strip();
        secrets.add(printed);
        if (!finished.succeeded()) {
            throw new IOException(finished.describe());
        }
        if (!printed.matches("[!-~]+")) {
            throw new IOException("must print the token alone, on one line");
        }
        return printed;
    }
}
