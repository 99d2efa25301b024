package dev.study.models.internal.wire;

import dev.study.core.internal.io.Json;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** Ollama's own API. */
public final class OllamaWire implements WireProtocol {
    public static final ChatRoute CHAT = new OllamaRoute("/api/chat");
    public static final WireRoute GENERATE = new OllamaRoute("/api/generate");

    @Override
    public Service service() {
        return new Service("http://127.0.0.1:11434", "OLLAMA_HOST", "OLLAMA_API_KEY");
    }

    @Override
    public List<WireRoute> routes() {
        return List.of(CHAT, GENERATE);
    }

    @Override
    public Optional<WireRoute> sideRoute(String path) {
        return switch (path) {
            case "/api/embed" -> Optional.of(new EmbeddingRoute(this, path));
            case "/api/embeddings" -> SideRoute.of(this, path, SideRoute.Kind.EMBEDDING);
            case "/api/show" -> SideRoute.of(this, path, SideRoute.Kind.INQUIRY);
            case "/api/tags", "/api/ps", "/api/version" -> SideRoute.of(this, path, SideRoute.Kind.LISTING);
            default -> Optional.empty();
        };
    }

    @Override
    public ChatRoute chatRoute(String model) {
        return CHAT;
    }

    @Override
    public boolean owns(String gatewayPath) {
        return gatewayPath.startsWith("/api/");
    }

    @Override
    public Map<String, String> clientEnvironment(String address, String key) {
        return Map.of(service().urlVariable(), address);
    }

    @Override
    public JsonNode error(String message) {
        return Json.object().put("error", message);
    }

    @Override
    public String errorEvent(String message) {
        return Json.string(error(message)) + "\n";
    }

    @Override
    public String toString() {
        return "ollama";
    }
}
