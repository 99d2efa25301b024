package dev.study.grading.internal.judge;

import dev.study.core.Role;
import dev.study.core.internal.io.Json;
import dev.study.models.chat.Reply;
import dev.study.models.internal.wire.EmbeddingRoute;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Embeds the parts of a query in one request. Its score is the highest cosine between the first and another. */
record EmbeddingProtocol(String model, EmbeddingRoute route) implements JudgeProtocol {
    @Override
    public JsonNode definition() {
        return Json.object().put("kind", "embedding");
    }

    @Override
    public Role role() {
        return Role.EMBEDDING;
    }

    @Override
    public ObjectNode request(JudgeQuery query) {
        return Json.object()
                .put("model", model)
                .set(
                        "input",
                        Json.of(query.data().stream().map(JudgeQuery.Part::text).toList()));
    }

    @Override
    public JudgeOpinion read(JudgeQuery query, Reply reply) {
        List<JsonNode> vectors = route.vectors(reply.end());
        double best = vectors.stream()
                .skip(1)
                .mapToDouble(other -> cosine(vectors.get(0), other))
                .max()
                .orElse(Double.NaN);
        return vectors.size() == query.data().size() && Double.isFinite(best)
                ? new JudgeOpinion(null, best, "")
                : JudgeOpinion.none("the reply does not hold a usable vector for each text");
    }

    /** Not a number unless both are lists of as many numbers, and neither is all zeros. */
    private static double cosine(JsonNode one, JsonNode other) {
        double product = 0;
        double ownSquares = 0;
        double otherSquares = 0;
        for (int i = 0; i < Math.max(one.size(), other.size()); i++) {
            double x = one.path(i).isNumber() ? one.path(i).numberValue().doubleValue() : Double.NaN;
            double y = other.path(i).isNumber() ? other.path(i).numberValue().doubleValue() : Double.NaN;
            product += x * y;
            ownSquares += x * x;
            otherSquares += y * y;
        }
        return product / Math.sqrt(ownSquares * otherSquares);
    }
}
