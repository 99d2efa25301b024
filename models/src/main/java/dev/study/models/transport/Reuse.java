package dev.study.models.transport;

import java.io.IOException;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;
import okhttp3.Connection;
import okhttp3.Protocol;

/**
 * Which of one server's pooled connections may carry another request. One that is written on a closed connection is
 * lost, and cannot be sent again, since nothing shows that it never arrived.
 */
final class Reuse {
    /** A server's close follows its reply by a moment, and a socket shows it only to a read. */
    private static final int CLOSING_MILLIS = 20;

    private enum Last {
        ANSWERED,
        FAULTED
    }

    private final Map<Connection, Last> used = Collections.synchronizedMap(new WeakHashMap<>());

    /** It has answered twice on one connection. From then on no request waits to see whether it closes. */
    private volatile boolean keepsAlive;

    boolean allows(Connection connection) {
        Last last = used.get(connection);
        return last == null || (last == Last.ANSWERED && (keepsAlive || staysOpen(connection.socket())));
    }

    void answered(Connection connection, int status) {
        // HTTP/2 announces a close, and other requests share its connection.
        if (connection.protocol() == Protocol.HTTP_2) {
            return;
        }
        // Some servers, uvicorn among them, close after a fault without saying so.
        if (used.put(connection, status / 100 == 5 ? Last.FAULTED : Last.ANSWERED) != null) {
            keepsAlive = true;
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
