package dev.study.models.internal.wire;

import dev.study.models.chat.Chat;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** An endpoint at which Study itself can ask a model. */
public interface ChatRoute extends WireRoute {
    /** Writes a chat as a streamed request. */
    ObjectNode encode(Chat chat);

    /** As {@link #encode}, for a chat that will be sent again with more messages, so that its start is worth caching. */
    default ObjectNode encodeForCache(Chat chat) {
        return encode(chat);
    }

    /** Why the maker's own service would refuse this schema for a reply, or would not hold its model to it. */
    default Optional<String> refusal(JsonNode schema) {
        return Optional.empty();
    }
}
