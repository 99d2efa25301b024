package dev.study.process.internal.services;

import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads Linux's tables of TCP sockets, {@code /proc/net/tcp} and {@code tcp6}. */
final class SocketTable {
    private static final Pattern LISTENER = Pattern.compile("\\s*\\d+: (\\p{XDigit}+):(\\p{XDigit}{4}) \\S+ 0A ");

    private SocketTable() {}

    /** An address to call for each port that is listened on, in the order of the ports. */
    static List<InetSocketAddress> listeners(List<String> lines) {
        Map<Integer, InetSocketAddress> found = new TreeMap<>();
        for (String line : lines) {
            Matcher listener = LISTENER.matcher(line);
            if (listener.lookingAt()) {
                found.computeIfAbsent(
                        Integer.parseInt(listener.group(2), 16),
                        port -> new InetSocketAddress(address(listener.group(1)), port));
            }
        }
        return List.copyOf(found.values());
    }

    /** It is written as 32-bit words in the machine's byte order. A call to the wildcard address reaches the loopback. */
    private static InetAddress address(String hex) {
        ByteBuffer bytes = ByteBuffer.allocate(hex.length() / 2).order(ByteOrder.nativeOrder());
        for (int at = 0; at < hex.length(); at += 8) {
            bytes.putInt(Integer.parseUnsignedInt(hex, at, at + 8, 16));
        }
        try {
            return InetAddress.getByAddress(bytes.array());
        } catch (UnknownHostException e) {
            throw new UncheckedIOException(e);
        }
    }
}
