package dev.study.models.transport;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.util.Map;
import java.util.function.Consumer;

/** Carries one HTTP request. It must not send it twice, and must not follow a redirect. */
public interface Transport {
    /** A request. A {@code GET} has an empty body. */
    record Request(String method, URI url, Map<String, String> headers, byte[] body) {
        @Override
        public String toString() {
            return method + " " + url.getPath(); // headers and queries hold keys
        }
    }

    /** A reply that has begun. Header names are in lower case. Closing its body releases it. */
    record Response(int status, Map<String, String> headers, InputStream body) {}

    /** No connection was made, so nothing was sent. */
    final class NotConnectedException extends IOException {
        public NotConnectedException(String message, Throwable cause) {
            super(message, cause);
        }
    }

    /**
     * Sends a request and returns when its reply begins.
     *
     * @param onCancel is given an action that makes this call, or the reading of its body, fail at once
     */
    Response send(Request request, Consumer<Runnable> onCancel) throws IOException;

    /** The transport that Study uses. It has no deadline of its own, except 15 seconds to connect. */
    static Transport standard() {
        return OkHttpTransport.INSTANCE;
    }
}
