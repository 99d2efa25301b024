package dev.study.models.internal.wire;

import dev.study.core.Role;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/** One endpoint of a wire: a codec that knows where its cap, its usage and its terminal event live. */
public interface WireRoute {
    WireProtocol wire();

    /** Its path below a provider's address. */
    String path();

    default String method() {
        return "POST";
    }

    /** The role of its requests whoever makes them, for a route that generates nothing. */
    default Optional<Role> role() {
        return Optional.empty();
    }

    /** Whether it runs no model, and so costs nothing. */
    default boolean free() {
        return role().equals(Optional.of(Role.METADATA));
    }

    /** Whether it generates, but takes no cap. */
    default boolean uncapped() {
        return false;
    }

    /** The model that a request is for, which a route may carry in its path instead. */
    default String model(JsonNode body) {
        return WireJson.text(body.path("model"));
    }

    default boolean streamed(JsonNode body) {
        return body.path("stream").booleanValue(false);
    }

    /** Whether a stream is lines of JSON, and not server-sent events. */
    default boolean streamsLines() {
        return false;
    }

    /** The field of a shaped request that holds its cap. */
    String capField(JsonNode body);

    /** The settings in a request, such as its temperature and its cap. */
    default JsonNode options(JsonNode body) {
        return WireJson.topLevelOptions(body);
    }

    /** The most tokens that a server's template adds to those of a request's bytes. */
    default long templateTokens(JsonNode body) {
        return TemplateAllowance.of(body);
    }

    /** Writes a cap into a request that has none, and whatever else keeps its cost bounded and known. */
    CostBounds shape(ObjectNode body, RequestDefaults defaults);

    /** Reads one event of a stream. */
    void readEvent(JsonNode event, ReplyBuilder reply);

    /** Reads the {@code [DONE]} that closes some streams. */
    default void readDone(ReplyBuilder reply) {}

    /** Reads a reply that came in one piece. */
    void readWhole(JsonNode body, ReplyBuilder reply);

    /** The results of tools that a request carries. */
    default List<ToolOutput> toolOutputs(JsonNode body) {
        return List.of();
    }

    /**
     * What a study asks of every request.
     *
     * @param output the cap for a request that has none
     * @param hostedByOpenAi the upstream is OpenAI's own service
     * @param capField the field of a chat completion that holds its cap, if the provider declares it
     * @param usageUnasked the provider streams its counts anyway, and may refuse to be asked for them
     */
    record RequestDefaults(
            long output,
            @Nullable Long context,
            @Nullable JsonNode think,
            @Nullable JsonNode keepAlive,
            boolean hostedByOpenAi,
            @Nullable String capField,
            boolean usageUnasked) {}

    /**
     * What a shaped request can cost.
     *
     * @param cap the most output tokens of one answer
     * @param answers how many answers it asks for
     * @param bounded whether its prompt is all in its bytes, with no picture, file or stored state behind them
     * @param addedUsage usage was asked for on the caller's behalf
     */
    record CostBounds(long cap, long answers, boolean bounded, boolean addedUsage) {}

    /** A tool's result. A wire may leave out the call's id or the tool's name, which are then empty. */
    record ToolOutput(String id, String name, JsonNode value, boolean failed, JsonNode arguments) {
        /** {@code arguments} are those of the call that it follows in its request, and missing when there is none. */
        ToolOutput(String id, String name, JsonNode value, boolean failed) {
            this(id, name, value, failed, MissingNode.getInstance());
        }
    }
}
