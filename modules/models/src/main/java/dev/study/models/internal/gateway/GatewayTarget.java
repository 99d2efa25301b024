package dev.study.models.internal.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.sun.net.httpserver.HttpExchange;
import dev.study.models.internal.provider.DeclaredHeaders;
import dev.study.models.internal.provider.ModelProvider;
import dev.study.models.internal.wire.WireProtocol;
import dev.study.models.internal.wire.WireRoute;
import dev.study.models.internal.wire.Wires;
import java.net.URLDecoder;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where a client's request is going, and what goes there with its body.
 *
 * @param deployment the model, if one of Azure's paths names it
 * @param query the part of the client's query that is passed on
 */
record GatewayTarget(WireRoute route, @Nullable String deployment, String query) {
    /** Azure's spellings of OpenAI's paths. */
    private static final Pattern AZURE = Pattern.compile("(?:/openai(?:/v1)?|/v1)(?:/deployments/([^/]+))?(/.+)");

    /** Empty for a route that is not served. {@code path} is below the trial's address. */
    static Optional<GatewayTarget> of(HttpExchange http, String path) {
        Matcher azure = AZURE.matcher(path);
        boolean matches = azure.matches();
        String plain = matches ? "/v1" + azure.group(2) : path.replaceFirst("^(/v2)?/rerank$", "/v1/rerank");
        String deployment = matches && azure.group(1) != null ? URLDecoder.decode(azure.group(1), UTF_8) : null;
        return Wires.atGateway(plain, caller(http, path))
                .filter(route -> route.method().equals(http.getRequestMethod()))
                .map(route -> new GatewayTarget(route, deployment, query(http, route.wire())));
    }

    private static String query(HttpExchange http, WireProtocol wire) {
        return Stream.of(requireNonNullElse(http.getRequestURI().getRawQuery(), "")
                        .split("&", -1))
                .filter(parameter -> wire.passedQuery().stream().anyMatch(name -> parameter.startsWith(name + "=")))
                .collect(Collectors.joining("&"));
    }

    /** The wire that a client speaks. Three share {@code /v1/models}, so its headers are looked at first. */
    static WireProtocol caller(HttpExchange http, String path) {
        return Wires.ALL.stream()
                .filter(wire -> wire.clientHeader()
                        .filter(http.getRequestHeaders()::containsKey)
                        .isPresent())
                .findFirst()
                .orElseGet(() -> Wires.ownerOf(path));
    }

    static Map<String, String> headers(HttpExchange http, ModelProvider provider) {
        Map<String, String> headers = new TreeMap<>();
        http.getRequestHeaders().forEach((sent, values) -> {
            String name = sent.toLowerCase(Locale.ROOT);
            String value = String.join(",", values);
            boolean open = provider.wire().dialectHeaders().contains(name)
                    || provider.headers().keySet().stream().noneMatch(name::equalsIgnoreCase);
            if (open && provider.wire().passesHeader(name) && !value.isEmpty() && DeclaredHeaders.sendable(value)) {
                headers.put(name, value);
            }
        });
        return headers;
    }
}
