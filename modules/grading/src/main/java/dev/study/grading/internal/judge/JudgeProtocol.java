package dev.study.grading.internal.judge;

import dev.study.core.Role;
import dev.study.models.chat.Reply;
import dev.study.models.internal.wire.WireRoute;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** How one kind of model judge words a query and reads the reply. It does no I/O. */
interface JudgeProtocol {
    /** Whatever decides its answers, besides the model and its room. */
    JsonNode definition();

    WireRoute route();

    default Role role() {
        return Role.JUDGE;
    }

    ObjectNode request(JudgeQuery query);

    JudgeOpinion read(JudgeQuery query, Reply reply);
}
