package dev.study.models.client;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.study.core.internal.io.SecretRedactor;
import dev.study.models.internal.provider.DeclaredHeaders;
import dev.study.models.internal.provider.ServerUrls;
import dev.study.models.internal.wire.WireProtocol;
import dev.study.models.internal.wire.WireRoute;
import dev.study.models.transport.Transport;
import java.net.URI;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The server that a client calls: its address, key, headers and transport. {@code address} is the URL as it was given.
 */
record ServerEndpoint(
        WireProtocol wire,
        String address,
        URI url,
        @Nullable String key,
        Supplier<Map<String, String>> headers,
        Transport transport) {

    static ServerEndpoint at(WireProtocol wire, String address) {
        URI url = ServerUrls.parse(address, new SecretRedactor())
                .orElseThrow(() -> new IllegalArgumentException("the url is not an HTTP address, or has a user name"
                        + " in it: write it like \"http://127.0.0.1:8000\", and put credentials in headers"));
        return new ServerEndpoint(wire, address, url, null, Map::of, Transport.standard());
    }

    ServerEndpoint withKey(String typed) {
        String stripped = requireNonNull(typed, "the key is null").strip();
        if (stripped.isEmpty() || !DeclaredHeaders.sendable(stripped)) {
            throw new IllegalArgumentException("the key is empty, or is not plain ASCII on one line");
        }
        return new ServerEndpoint(wire, address, url, stripped, headers, transport);
    }

    ServerEndpoint withHeaders(Supplier<Map<String, String>> supplier) {
        return new ServerEndpoint(wire, address, url, key, supplier, transport);
    }

    ServerEndpoint withTransport(Transport carrier) {
        return new ServerEndpoint(wire, address, url, key, headers, carrier);
    }

    /** A request with fresh headers. Whatever in it may be a key is added to {@code secrets}. */
    Transport.Request request(WireRoute route, byte[] body, SecretRedactor secrets) {
        ServerUrls.parse(address, secrets);
        secrets.add(requireNonNullElse(key, ""));
        Map<String, String> sent = wire.headers(key);
        headers.get().forEach((typed, given) -> {
            String name = typed.toLowerCase(Locale.ROOT);
            String value = given.strip();
            if (!DeclaredHeaders.settable(name)) {
                // It is not quoted: a whole header line may have been given as the name.
                throw new IllegalArgumentException("a header's name is not valid, or is one that the transport sets");
            }
            if (!DeclaredHeaders.sendable(value)) {
                throw new IllegalArgumentException("the value of header " + name + " is not plain ASCII on one line");
            }
            secrets.add(DeclaredHeaders.withoutScheme(value));
            sent.put(name, value);
        });
        return new Transport.Request("POST", ServerUrls.below(url, route.path()), sent, body);
    }

    @Override
    public String toString() {
        return wire + " at " + ServerUrls.shown(url);
    }
}
