package dev.study.models.internal.wire;

import dev.study.core.internal.io.Json;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** OpenAI's API, which most other servers speak too. */
public final class OpenAiWire implements WireProtocol {
    public static final ChatRoute CHAT = new OpenAiChatRoute();
    public static final ChatRoute RESPONSES = new OpenAiResponsesRoute();

    /** These refuse tools in a chat completion while they reason. */
    private static final Pattern TOOLS_NEED_RESPONSES = Pattern.compile("gpt-(5\\.([4-9]|\\d\\d)|[6-9]).*");

    private static final Pattern PASSED_HEADER =
            Pattern.compile("(openai|x-openai|x-codex)-.+|originator|(session|thread)[-_]id|x-client-request-id");

    @Override
    public Service service() {
        return new Service("https://api.openai.com/v1", "OPENAI_BASE_URL", "OPENAI_API_KEY");
    }

    @Override
    public List<WireRoute> routes() {
        return List.of(CHAT, RESPONSES);
    }

    @Override
    public Optional<WireRoute> sideRoute(String path) {
        return switch (path) {
            case "/embeddings" -> Optional.of(new EmbeddingRoute(this, path));
            case "/rerank" -> SideRoute.of(this, path, SideRoute.Kind.RERANK);
            case "/responses/compact" -> SideRoute.of(this, path, SideRoute.Kind.COMPACTION);
            case "/responses/input_tokens" -> SideRoute.of(this, path, SideRoute.Kind.INQUIRY);
            default ->
                path.matches("/models(/" + SideRoute.MODEL_SEGMENT + ")?")
                        ? SideRoute.of(this, path, SideRoute.Kind.LISTING)
                        : Optional.empty();
        };
    }

    @Override
    public boolean passesHeader(String name) {
        return PASSED_HEADER.matcher(name).matches();
    }

    @Override
    public List<String> dialectHeaders() {
        return List.of("openai-beta");
    }

    @Override
    public List<String> passedQuery() {
        return List.of("client_version", "limit", "after");
    }

    @Override
    public ChatRoute chatRoute(String model) {
        return CHAT;
    }

    @Override
    public ChatRoute toolRoute(String model) {
        return TOOLS_NEED_RESPONSES.matcher(model).matches() ? RESPONSES : CHAT;
    }

    @Override
    public Map<String, ChatRoute> routeChoices() {
        return Map.of("chat", CHAT, "responses", RESPONSES);
    }

    @Override
    public boolean owns(String gatewayPath) {
        return gatewayPath.startsWith("/v1/chat/") || gatewayPath.startsWith("/v1/responses");
    }

    @Override
    public String gatewayPrefix() {
        return "/v1";
    }

    @Override
    public Map<String, String> clientEnvironment(String address, String key) {
        String base = address + gatewayPrefix();
        return Map.of(
                service().urlVariable(),
                base,
                "AZURE_OPENAI_ENDPOINT",
                address,
                "AZURE_OPENAI_API_KEY",
                key,
                "OPENAI_API_BASE",
                base,
                service().keyVariable(),
                key);
    }

    @Override
    public JsonNode error(String message) {
        ObjectNode body = Json.object();
        body.putObject("error")
                .put("message", message)
                .put("type", "invalid_request_error")
                .put("code", "study_refused");
        return body;
    }

    @Override
    public String toString() {
        return "openai";
    }
}
