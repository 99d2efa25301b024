package dev.study.models.transport;

import java.io.IOException;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import okhttp3.Connection;
import okhttp3.Protocol;
import okhttp3.Response;
import org.jspecify.annotations.Nullable;

/**
 * Decides which of one server's pooled connections may carry another request. A request written on a closed connection
 * is lost, and cannot be sent again, since nothing shows that it never arrived.
 */
final class ConnectionReusePolicy {
    /** A server's close follows its reply by a moment, and a socket shows it only to a read. */
    private static final int CLOSING_MILLIS = 20;

    /** A server may close after some kinds of reply alone, such as its streams. */
    private record Reply(int statusClass, @Nullable String type) {}

    private final Map<Connection, Reply> last = Collections.synchronizedMap(new WeakHashMap<>());

    /** It has answered again on a connection after each of these. No request waits to see whether it closes then. */
    private final Set<Reply> keepsAliveAfter = ConcurrentHashMap.newKeySet();

    boolean allows(Connection connection) {
        Reply reply = last.get(connection);
        // Some servers, uvicorn among them, close after a fault without saying so.
        return reply == null
                || (reply.statusClass() != 5 && (keepsAliveAfter.contains(reply) || staysOpen(connection.socket())));
    }

    void answered(Connection connection, Response response) {
        // HTTP/2 announces a close, and other requests share its connection.
        if (connection.protocol() == Protocol.HTTP_2) {
            return;
        }
        Reply earlier = last.put(connection, new Reply(response.code() / 100, response.header("Content-Type")));
        if (earlier != null) {
            keepsAliveAfter.add(earlier);
        }
    }

    private static boolean staysOpen(Socket socket) {
        try {
            int usual = socket.getSoTimeout();
            socket.setSoTimeout(CLOSING_MILLIS);
            try {
                // Bytes that nobody asked for spoil a connection as its end does.
                socket.getInputStream().read();
                return false;
            } finally {
                socket.setSoTimeout(usual);
            }
        } catch (IOException e) {
            return e instanceof SocketTimeoutException;
        }
    }
}
