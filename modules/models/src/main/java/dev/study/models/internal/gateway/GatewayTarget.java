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
import java.util.List;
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

    private static final Pattern PASSED_QUERY =
            Pattern.compile("(beta|client_version|limit|after|after_id|before_id|pageSize|pageToken)=.*");

    /** The vendors' own headers. Those that carry keys are not among them. */
    private static final Pattern PASSED_HEADER = Pattern.compile(
            "(anthropic|openai|x-openai|x-codex|x-claude-code)-.+|originator|(session|thread)[-_]id|x-client-request-id");

    /** These say how a body is to be read, so the client's stand even where the provider has its own. */
    private static final List<String> DIALECT = List.of("anthropic-version", "anthropic-beta", "openai-beta");

    /** Empty for a route that is not served. {@code path} is below the trial's address. */
    static Optional<GatewayTarget> of(HttpExchange http, String path) {
        String query = Stream.of(requireNonNullElse(http.getRequestURI().getRawQuery(), "")
                        .split("&", -1))
                .filter(PASSED_QUERY.asMatchPredicate())
                .collect(Collectors.joining("&"));
        Matcher azure = AZURE.matcher(path);
        boolean matches = azure.matches();
        String plain = matches ? "/v1" + azure.group(2) : path.replaceFirst("^(/v2)?/rerank$", "/v1/rerank");
        String deployment = matches && azure.group(1) != null ? URLDecoder.decode(azure.group(1), UTF_8) : null;
        return Wires.atGateway(plain, caller(http, path))
                .filter(route -> route.method().equals(http.getRequestMethod()))
                .map(route -> new GatewayTarget(route, deployment, query));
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
            boolean open = DIALECT.contains(name)
                    || provider.headers().keySet().stream().noneMatch(name::equalsIgnoreCase);
            if (open && PASSED_HEADER.matcher(name).matches() && !value.isEmpty() && DeclaredHeaders.sendable(value)) {
                headers.put(name, value);
            }
        });
        return headers;
    }
}
