package dev.study.models.internal.wire;

import dev.study.core.internal.io.Json;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Anthropic's API. */
public final class AnthropicWire implements WireProtocol {
    public static final ChatRoute MESSAGES = new AnthropicRoute();

    private static final Pattern PASSED_HEADER = Pattern.compile("(anthropic|x-claude-code)-.+|x-client-request-id");

    @Override
    public Service service() {
        return new Service("https://api.anthropic.com", "ANTHROPIC_BASE_URL", "ANTHROPIC_API_KEY");
    }

    @Override
    public List<WireRoute> routes() {
        return List.of(MESSAGES);
    }

    @Override
    public Optional<WireRoute> sideRoute(String path) {
        if (path.equals("/v1/messages/count_tokens")) {
            return SideRoute.of(this, path, SideRoute.Kind.INQUIRY);
        }
        return path.matches("/v1/models(/" + SideRoute.MODEL_SEGMENT + ")?")
                ? SideRoute.of(this, path, SideRoute.Kind.LISTING)
                : Optional.empty();
    }

    @Override
    public Optional<String> clientHeader() {
        return Optional.of("anthropic-version");
    }

    @Override
    public boolean passesHeader(String name) {
        return PASSED_HEADER.matcher(name).matches();
    }

    @Override
    public List<String> dialectHeaders() {
        return List.of("anthropic-version", "anthropic-beta");
    }

    @Override
    public List<String> passedQuery() {
        return List.of("beta", "limit", "after_id", "before_id");
    }

    @Override
    public ChatRoute chatRoute(String model) {
        return MESSAGES;
    }

    @Override
    public boolean owns(String gatewayPath) {
        return gatewayPath.startsWith(MESSAGES.path());
    }

    @Override
    public Map<String, String> headers(@Nullable String key) {
        Map<String, String> headers = WireJson.headers("x-api-key", key);
        // A later version refuses temperature, top_p and top_k on every model.
        headers.put("anthropic-version", "2023-06-01");
        return headers;
    }

    @Override
    public List<String> addedPaths() {
        return List.of(MESSAGES.path(), "/v1");
    }

    @Override
    public JsonNode error(String message) {
        ObjectNode body = Json.object().put("type", "error");
        body.putObject("error").put("type", "invalid_request_error").put("message", message);
        return body;
    }

    @Override
    public String errorEvent(String message) {
        return "\nevent: error" + WireProtocol.super.errorEvent(message);
    }

    @Override
    public String toString() {
        return "anthropic";
    }
}
