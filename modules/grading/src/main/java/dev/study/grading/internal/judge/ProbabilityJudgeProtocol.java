package dev.study.grading.internal.judge;

import dev.study.core.internal.io.Json;
import dev.study.grading.Verdict;
import dev.study.models.chat.Reply;
import dev.study.models.internal.provider.ProviderRegistry;
import dev.study.models.internal.wire.OllamaWire;
import dev.study.models.internal.wire.WireRoute;
import dev.study.models.internal.wire.Wires;
import dev.study.models.judge.Answer;
import dev.study.models.judge.Closing;
import dev.study.models.judge.ProbabilityJudge;
import dev.study.models.judge.Question;
import dev.study.spi.Node;
import dev.study.spi.internal.Text;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/**
 * Asks a {@link ProbabilityJudge}, which takes its answer from the probabilities of one token.
 *
 * @param threshold how likely its answer must be. For a score, that is the probability of yes or of no
 */
record ProbabilityJudgeProtocol(ProbabilityJudge judge, double threshold) implements JudgeProtocol {
    private static final String IF_NO = "context-ifNo";
    private static final String IF_YES = "context-ifYes";

    static ProbabilityJudgeProtocol read(Node node, ProviderRegistry.Model model, double threshold) {
        if (model.provider().wire() != Wires.OLLAMA) {
            node.get("kind")
                    .problem(
                            "a probability judge needs Ollama's logprobs, and " + model + " is on another wire",
                            "use kind: verdict, or a model on Ollama");
        }
        ProbabilityJudge judge = ProbabilityJudge.of(model.name());
        judge = node.get("system").text().map(judge::withSystem).orElse(judge);
        judge = judge.withClosing(closing(node.get("closing")))
                .withThinkBlock(node.get("thinkBlock").flag(true));
        Map<String, JsonNode> options = new TreeMap<>();
        node.get("options").members().forEach((name, option) -> options.put(name, option.json()));
        try {
            judge = judge.withOptions(options)
                    .withTemperature(node.get("temperature")
                            .decimal()
                            .orElse(BigDecimal.ONE)
                            .doubleValue());
        } catch (IllegalArgumentException e) {
            node.problem(Text.reason(e), "mend or remove that setting");
        }
        return new ProbabilityJudgeProtocol(judge, threshold);
    }

    private static Closing closing(Node node) {
        if (!node.json().isObject()) {
            return node.text().map(Closing::of).orElse(Closing.DEFAULT);
        }
        node.only("yesNo", "choice", "score");
        return new Closing(
                node.get("yesNo").text(Closing.DEFAULT.yesNo()),
                node.get("choice").text(Closing.DEFAULT.choice()),
                node.get("score").text(Closing.DEFAULT.score()));
    }

    @Override
    public JsonNode definition() {
        return Json.object()
                .put("kind", "probability")
                .put("identity", judge.identity())
                .put("threshold", threshold);
    }

    @Override
    public WireRoute route() {
        return OllamaWire.GENERATE;
    }

    @Override
    public ObjectNode request(JudgeQuery query) {
        List<JudgeQuery.Part> state = query.data().stream()
                .filter(part -> !List.of(IF_NO, IF_YES).contains(part.name()))
                .toList();
        String framed = new JudgeQuery(query.form(), query.question(), state, query.scale()).framed();
        return judge.request(StringNode.valueOf(framed), question(query));
    }

    private static Question question(JudgeQuery query) {
        return query.form() == JudgeQuery.Form.PREFERENCE
                ? Question.choice(query.question(), "The first output", "The second output")
                : new Question.YesNo(query.question(), meaning(query, IF_NO), meaning(query, IF_YES));
    }

    private static String meaning(JudgeQuery query, String answer) {
        return query.data().stream()
                .filter(part -> part.name().equals(answer))
                .map(JudgeQuery.Part::text)
                .findFirst()
                .orElse("");
    }

    @Override
    public JudgeOpinion read(JudgeQuery query, Reply reply) {
        Answer answer = judge.read(question(query), reply.end());
        if (answer instanceof Answer.Unanswered unanswered) {
            String hint = reply.text().isBlank() ? "; a model that does not think may need thinkBlock: false" : "";
            return JudgeOpinion.none(
                    unanswered.message() + "; the judge's reply is " + Text.quote(reply.text()) + hint);
        }
        if (answer instanceof Answer.Choice choice) {
            double first = choice.probabilities().get(0);
            return likelier(first, JudgeQuery.FIRST, JudgeQuery.SECOND, null, "the first output is better");
        }
        double yes = ((Answer.YesNo) answer).yes();
        Double score = query.form() == JudgeQuery.Form.SCORE ? query.range().score(yes) : null;
        return likelier(yes, Verdict.ACHIEVED.toString(), Verdict.UNSUCCESSFUL.toString(), score, "the answer is yes");
    }

    private JudgeOpinion likelier(double p, String above, String below, @Nullable Double score, String claim) {
        String reason = String.format(Locale.ROOT, "the probability that %s is %.4f", claim, p);
        return p == 0.5 && score == null
                ? JudgeOpinion.none(reason)
                : new JudgeOpinion(score != null ? null : p > 0.5 ? above : below, score, reason)
                        .ifConfident(threshold, Math.max(p, 1 - p));
    }
}
