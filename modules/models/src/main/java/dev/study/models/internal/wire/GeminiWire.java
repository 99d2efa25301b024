package dev.study.models.internal.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.study.core.internal.io.Json;
import java.net.URLDecoder;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Google's Gemini API. A request's path holds the API's version, the model and the choice to stream. */
public final class GeminiWire implements WireProtocol {
    private static final String VERSION = "v1beta";

    private static final Pattern GENERATE = Pattern.compile(
            "/(v1|v1beta|v1alpha)/models/((?:[\\w.*-]|%\\p{XDigit}{2})++):(generateContent|streamGenerateContent)(?:\\?alt=sse)?");

    private static final Pattern SIDE = Pattern.compile(
            "/v1(?:beta|alpha)?/models(?:/(\\w[\\w.-]*+)(?::(countTokens|embedContent|batchEmbedContents))?)?");

    @Override
    public Service service() {
        return new Service("https://generativelanguage.googleapis.com", "GOOGLE_GEMINI_BASE_URL", "GEMINI_API_KEY");
    }

    @Override
    public List<WireRoute> routes() {
        return List.of(new GeminiRoute(VERSION, "MODEL", false), chatRoute("MODEL"));
    }

    @Override
    public Optional<WireRoute> route(String path) {
        Matcher parts = GENERATE.matcher(path);
        return parts.matches()
                ? Optional.of(new GeminiRoute(
                        parts.group(1),
                        URLDecoder.decode(parts.group(2), UTF_8),
                        parts.group(3).startsWith("stream")))
                : Optional.empty();
    }

    @Override
    public Optional<WireRoute> sideRoute(String path) {
        Matcher parts = SIDE.matcher(path);
        if (!parts.matches()) {
            return Optional.empty();
        }
        if (parts.group(2) == null) {
            return SideRoute.of(this, path, SideRoute.Kind.LISTING);
        }
        SideRoute.Kind kind = parts.group(2).equals("countTokens") ? SideRoute.Kind.INQUIRY : SideRoute.Kind.EMBEDDING;
        return Optional.of(new SideRoute(this, path, kind, parts.group(1)));
    }

    @Override
    public Optional<String> clientHeader() {
        return Optional.of("x-goog-api-key");
    }

    @Override
    public List<String> passedQuery() {
        return List.of("pageSize", "pageToken");
    }

    @Override
    public ChatRoute chatRoute(String model) {
        return new GeminiRoute(VERSION, model.replaceFirst("^models/", ""), true);
    }

    @Override
    public Map<String, String> headers(@Nullable String key) {
        return WireJson.headers("x-goog-api-key", key);
    }

    @Override
    public List<String> addedPaths() {
        return List.of("/v1beta/models", "/v1/models", "/v1beta", "/v1");
    }

    @Override
    public boolean owns(String gatewayPath) {
        return gatewayPath.matches("/v1(beta|alpha)/.*|/v1/models/[^/]+:[a-z]+[A-Z]\\w+");
    }

    @Override
    public JsonNode error(String message) {
        ObjectNode body = Json.object();
        body.putObject("error").put("code", 400).put("message", message).put("status", "FAILED_PRECONDITION");
        return body;
    }

    @Override
    public String toString() {
        return "gemini";
    }
}
