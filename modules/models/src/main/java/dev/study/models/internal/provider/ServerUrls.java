package dev.study.models.internal.provider;

import static java.util.Objects.requireNonNullElse;

import dev.study.core.internal.io.SecretRedactor;
import dev.study.models.internal.Memoizer;
import dev.study.models.internal.wire.WireProtocol;
import dev.study.spi.Node;
import java.net.URI;
import java.util.Optional;
import java.util.stream.Stream;
import okhttp3.HttpUrl;

/** Parses, joins and displays the URLs of servers. */
public final class ServerUrls {
    private static final Memoizer<String, URI> PARSED = new Memoizer<>(URI::create);

    private ServerUrls() {}

    /** The address, if it is an HTTP one with no user name in it. Keys in its query become known as secrets. */
    public static Optional<URI> parse(String text, SecretRedactor secrets) {
        HttpUrl url = HttpUrl.parse(text.strip());
        if (url == null) {
            return Optional.empty();
        }
        secrets.add(url.password());
        for (int i = 0; i < url.querySize(); i++) {
            if (DeclaredHeaders.secretName(url.queryParameterName(i))) {
                secrets.add(requireNonNullElse(url.queryParameterValue(i), ""));
            }
        }
        Stream.of(requireNonNullElse(url.encodedQuery(), "").split("&"))
                .map(parameter -> parameter.split("=", 2))
                .filter(parameter -> parameter.length == 2 && DeclaredHeaders.secretName(parameter[0]))
                .forEach(parameter -> secrets.add(parameter[1]));
        return url.username().isEmpty() && url.password().isEmpty() ? Optional.of(url.uri()) : Optional.empty();
    }

    public static Optional<URI> read(Node url, SecretRedactor secrets) {
        Optional<URI> address = url.text().flatMap(text -> parse(text, secrets));
        if (url.text().isPresent() && address.isEmpty()) {
            url.problem(
                    "the url is not an HTTP address, or has a user name in it",
                    "write it like \"http://127.0.0.1:8000/v1\", and put credentials in headers");
        }
        return address;
    }

    /** An address as services document it, without the route, or the start of one, that Study adds itself. */
    static URI base(URI address, WireProtocol wire) {
        String shown = shown(address).replaceFirst("/+$", "");
        String query = address.getRawQuery() == null ? "" : "?" + address.getRawQuery();
        return wire.addedPaths().stream()
                .filter(below(address, "").getRawPath()::endsWith)
                .findFirst()
                .map(added -> shown.substring(0, shown.length() - added.length()))
                .map(base -> HttpUrl.get(base + query).uri())
                .orElse(address);
    }

    /** {@code OLLAMA_HOST} as Ollama reads it: the scheme, the host and the port may each be left out. */
    static String ollamaHost(String typed) {
        if (typed.contains("://")) {
            return typed.replace("://0.0.0.0", "://127.0.0.1");
        }
        String[] parts = typed.split("/", 2);
        String host = parts[0].replaceFirst("^(0\\.0\\.0\\.0)?(?=:\\d+$|$)", "127.0.0.1");
        return "http://" + host + (host.matches(".*:\\d+") ? "" : ":11434") + (parts.length == 2 ? "/" + parts[1] : "");
    }

    /** {@code path} below {@code base}, keeping the query of each. */
    public static URI below(URI base, String path) {
        String query = base.getRawQuery() == null ? "" : (path.contains("?") ? "&" : "?") + base.getRawQuery();
        String folder = base.getRawPath();
        int end = folder.length();
        while (folder.startsWith("/", end - 1)) {
            end--;
        }
        return PARSED.of(base.getScheme() + "://" + base.getRawAuthority() + folder.substring(0, end) + path + query);
    }

    public static boolean hostedByOpenAi(URI address) {
        String host = requireNonNullElse(address.getHost(), "");
        return host.endsWith("api.openai.com")
                || host.endsWith(".openai.azure.com")
                || host.endsWith(".services.ai.azure.com")
                || host.endsWith(".cognitiveservices.azure.com");
    }

    /** The address for a message, without its query. */
    public static String shown(URI address) {
        return address.getScheme() + "://" + address.getRawAuthority() + address.getRawPath();
    }
}
