package dev.study.models.internal.wire;

import dev.study.core.internal.io.Json;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * A family of HTTP endpoints that model servers speak. {@link Wires} finds each through {@link ServiceLoader}, and holds
 * its one instance. Its {@code toString} is its name in a study.
 */
public interface WireProtocol {
    /** The maker's own service, and the environment variables that hold another address and the key. */
    record Service(String url, String urlVariable, String keyVariable) {}

    Service service();

    /** Every endpoint that answers a prompt. One whose path holds a model's name stands here with a placeholder for it. */
    List<WireRoute> routes();

    /** The endpoint at a path below a provider's address. */
    default Optional<WireRoute> route(String path) {
        return routes().stream().filter(route -> route.path().equals(path)).findFirst();
    }

    /** The endpoint at a path that programs call beside those: for vectors, counts, lists of models and the like. */
    Optional<WireRoute> sideRoute(String path);

    /** A header that only its clients send. */
    default Optional<String> clientHeader() {
        return Optional.empty();
    }

    /** Whether a client's header, in lower case, goes on to the provider. One that carries a key never does. */
    default boolean passesHeader(String name) {
        return false;
    }

    /** The headers that say how a body is to be read, so that a client's stand even where the provider has its own. */
    default List<String> dialectHeaders() {
        return List.of();
    }

    /** The parameters of a client's query that go on to the provider. */
    default List<String> passedQuery() {
        return List.of();
    }

    /** The endpoint at which a model is usually asked. */
    ChatRoute chatRoute(String model);

    /** The endpoint at which a model is asked when it is offered tools. */
    default ChatRoute toolRoute(String model) {
        return chatRoute(model);
    }

    /** The endpoints among which an arm may choose, by their names in a study. */
    default Map<String, ChatRoute> routeChoices() {
        return Map.of();
    }

    /** The headers that every request needs, with the key if there is one. The caller may add to them. */
    default Map<String, String> headers(@Nullable String key) {
        return WireJson.headers("authorization", key == null ? null : "Bearer " + key);
    }

    /** The endings that Study adds to an address itself, so that one which is pasted with them is read without. */
    default List<String> addedPaths() {
        return routes().stream().map(WireRoute::path).toList();
    }

    /** What its clients' address has after the gateway's. */
    default String gatewayPrefix() {
        return "";
    }

    /** Whether a path at the gateway that no route serves comes from a client of this wire. */
    boolean owns(String gatewayPath);

    /** The variables that lead its clients to the gateway at {@code address}. */
    default Map<String, String> clientEnvironment(String address, String key) {
        return Map.of(service().urlVariable(), address, service().keyVariable(), key);
    }

    /** An error in the form that its clients read. */
    JsonNode error(String message);

    /** An error as the last event of a stream that has begun. */
    default String errorEvent(String message) {
        return "\ndata: " + Json.string(error(message)) + "\n\n";
    }
}
