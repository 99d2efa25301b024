package dev.study.models.internal.wire;

import dev.study.models.chat.Chat;
import tools.jackson.databind.node.ObjectNode;

/** An endpoint at which Study itself can ask a model. */
public interface ChatRoute extends WireRoute {
    /** Writes a chat as a streamed request. */
    ObjectNode encode(Chat chat);
}
