package dev.study.grading.internal.judge;

import dev.study.models.chat.Reply;
import dev.study.models.internal.wire.Route;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** How one judge words a query and reads the reply. It does no I/O. */
interface Judge {
    /** Whatever decides its answers, besides the model and its room. */
    JsonNode definition();

    Route route();

    ObjectNode request(Query query);

    Opinion read(Query query, Reply reply);
}
