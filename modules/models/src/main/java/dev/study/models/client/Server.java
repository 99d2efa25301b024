package dev.study.models.client;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.study.core.internal.io.Secrets;
import dev.study.models.internal.provider.Addresses;
import dev.study.models.internal.provider.Headers;
import dev.study.models.internal.wire.Route;
import dev.study.models.internal.wire.Wire;
import dev.study.models.transport.Transport;
import java.net.URI;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Where a client's requests go, and how they get there. {@code address} is the URL as it was given. */
record Server(
        Wire wire,
        String address,
        URI url,
        @Nullable String key,
        Supplier<Map<String, String>> headers,
        Transport transport) {

    static Server at(Wire wire, String address) {
        URI url = Addresses.parse(address, new Secrets())
                .orElseThrow(() -> new IllegalArgumentException("the url is not an HTTP address, or has a user name"
                        + " in it: write it like \"http://127.0.0.1:8000\", and put credentials in headers"));
        return new Server(wire, address, url, null, Map::of, Transport.standard());
    }

    Server withKey(String typed) {
        String stripped = requireNonNull(typed, "the key is null").strip();
        if (stripped.isEmpty() || !Headers.sendable(stripped)) {
            throw new IllegalArgumentException("the key is empty, or is not plain ASCII on one line");
        }
        return new Server(wire, address, url, stripped, headers, transport);
    }

    Server withHeaders(Supplier<Map<String, String>> supplier) {
        return new Server(wire, address, url, key, supplier, transport);
    }

    Server withTransport(Transport carrier) {
        return new Server(wire, address, url, key, headers, carrier);
    }

    /** A request with fresh headers. Whatever in it may be a key is added to {@code secrets}. */
    Transport.Request request(Route route, byte[] body, Secrets secrets) {
        Addresses.parse(address, secrets);
        secrets.add(requireNonNullElse(key, ""));
        Map<String, String> sent = wire.headers(key);
        headers.get().forEach((typed, given) -> {
            String name = typed.toLowerCase(Locale.ROOT);
            String value = given.strip();
            if (!Headers.settable(name)) {
                // It is not quoted: a whole header line may have been given as the name.
                throw new IllegalArgumentException("a header's name is not valid, or is one that the transport sets");
            }
            if (!Headers.sendable(value)) {
                throw new IllegalArgumentException("the value of header " + name + " is not plain ASCII on one line");
            }
            secrets.add(Headers.withoutScheme(value));
            sent.put(name, value);
        });
        return new Transport.Request("POST", Addresses.below(url, route.path()), sent, body);
    }

    @Override
    public String toString() {
        return wire + " at " + Addresses.shown(url);
    }
}
