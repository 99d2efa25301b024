package dev.study.models.internal.wire;

import static dev.study.models.internal.wire.WireSamples.DEFAULTS;
import static dev.study.models.internal.wire.WireSamples.ROUTES;
import static dev.study.models.internal.wire.WireSamples.json;
import static dev.study.models.internal.wire.WireSamples.whole;
import static org.assertj.core.api.Assertions.assertThat;

import dev.study.core.internal.io.Json;
import dev.study.models.chat.Chat;
import dev.study.models.chat.Reply;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

class GeminiWireTest {
    @Test
    void thePathHoldsTheModelAndTheChoiceToStream() {
        ChatRoute route = Wires.GEMINI.chatRoute("models/a b/c?");

        assertThat(route.path()).isEqualTo("/v1beta/models/a%20b%2Fc%3F:streamGenerateContent?alt=sse");
        assertThat(Wires.route(route.path())).contains(route);
        WireRoute plain = Wires.atGateway("/v1/models/g-3.1:generateContent", Wires.GEMINI)
                .orElseThrow();
        assertThat(plain.model(json("{'model':'cheaper'}"))).isEqualTo("g-3.1");
        assertThat(plain.streamed(json("{'stream':true}"))).isFalse();
        assertThat(Wires.atGateway("/v1/models/../files:generateContent", Wires.GEMINI))
                .isEmpty();
    }

    @Test
    void optionsGoWhereTheServerReadsThem() {
        Chat chat = Chat.of("m", "Q")
                .withSystem("S")
                .withSchema(json("{'type':'string'}"))
                .withOptions(Map.of("top_k", 3, "max_tokens", 9, "safety_settings", List.of()));

        assertThat(ROUTES.get("gemini").encode(chat)).isEqualTo(json("""
                {'contents':[{'role':'user','parts':[{'text':'Q'}]}],'systemInstruction':{'parts':[{'text':'S'}]},'safetySettings':[],
                 'generationConfig':{'topK':3,'maxOutputTokens':9,'responseMimeType':'application/json','responseJsonSchema':{'type':'string'}}}"""));
    }

    @Test
    void oneSpellingOfTheCapAndOfTheAnswersIsLeft() {
        var body = (ObjectNode)
                json(
                        "{'generation_config':{'candidate_count':3},'generationConfig':{'maxOutputTokens':5,'max_output_tokens':9}}");

        assertThat(ROUTES.get("gemini").shape(body, DEFAULTS)).isEqualTo(new WireRoute.CostBounds(9, 3, true, false));
        assertThat(Json.string(body)).isEqualTo("{\"generationConfig\":{\"candidateCount\":3,\"maxOutputTokens\":9}}");
    }

    @Test
    void theLastCountsStandEvenWhenTheyFollowTheEnding() {
        String first =
                "{'candidates':[{'content':{'parts':[{'text':'A'}]}}],'usageMetadata':{'promptTokenCount':20,'candidatesTokenCount':1}}";
        String last = "{'candidates':[{'content':{'parts':[{'text':'B'}]},'finishReason':'STOP'}]}";
        String counts =
                "{'usageMetadata':{'promptTokenCount':20,'toolUsePromptTokenCount':5,'cachedContentTokenCount':8,'candidatesTokenCount':2,'thoughtsTokenCount':30}}";

        assertThat(whole("gemini", first, last, counts).counts()).isEqualTo(new Reply.Counts(25, 32, 8, 0));
        assertThat(whole("gemini", first, last).counts()).isNull();
    }
}
