package dev.study.models.internal.wire;

import static dev.study.models.internal.wire.WireSamples.DEFAULTS;
import static dev.study.models.internal.wire.WireSamples.ROUTES;
import static dev.study.models.internal.wire.WireSamples.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.study.core.internal.io.Json;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.node.ObjectNode;

class CostBoundsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            true  | anthropic | {'context_management':{'edits':[{'type':'clear_thinking_20251015'}]}}
            false | anthropic | {'context_management':{'edits':[{'type':'compact_20260112'}]}}
            false | anthropic | {'thread':{'type':'continue'}}
            true  | responses | {'input':[{'type':'additional_tools','tools':[{'type':'namespace','tools':[{'type':'function'}]}]}]}
            false | responses | {'input':[{'type':'additional_tools','tools':[{'type':'web_search'}]}]}
            false | responses | {'input':[{'type':'reasoning','id':'r'}]}
            true  | gemini    | {'contents':[{'parts':[{'text':'Q'}]}],'tools':[{'function_declarations':[]}]}
            false | gemini    | {'contents':{'parts':{'file_data':{}}}}
            false | gemini    | {'system_instruction':{'parts':[{'inlineData':{}}]}}
            false | gemini    | {'cached_content':'c'}
            false | gemini    | {'tools':[{'functionDeclarations':[],'googleSearch':{}}]}
            """)
    void bytesBoundOnlyAPromptThatIsAllInThem(boolean bounded, String route, String body) {
        assertThat(ROUTES.get(route).shape((ObjectNode) json(body), DEFAULTS).bounded())
                .isEqualTo(bounded);
    }

    @Test
    void aCapOfZeroWarmsAnthropicsCacheAndCutsNoAnswer() {
        var body = (ObjectNode) json("{'max_tokens':0}");
        var decoder = new ReplyDecoder(
                AnthropicWire.MESSAGES,
                false,
                AnthropicWire.MESSAGES.shape(body, DEFAULTS).cap());
        decoder.read(Json.bytes(json("{'content':[],'stop_reason':'max_tokens'}")));

        assertThat(body).isEqualTo(json("{'max_tokens':0}"));
        assertThat(decoder.finish()).isEmpty();
        assertThat(decoder.reply().capped()).isFalse();
    }

    @Test
    void aCallInTheBackgroundIsMadeAtOnce() {
        var body = (ObjectNode) json("{'background':true}");

        assertThat(OpenAiWire.RESPONSES.shape(body, DEFAULTS).bounded()).isTrue();
        assertThat(body.path("background")).isEqualTo(json("false"));
    }

    @ParameterizedTest
    @CsvSource({"null, false", "true, true"})
    void ollamaCutsATextToEmbedOnlyWhenAsked(String asked, boolean sent) {
        var body = (ObjectNode) json("{'input':'a','truncate':" + asked + "}");

        EmbeddingRoute.of(Wires.OLLAMA).orElseThrow().shape(body, WireSamples.DEFAULTS);

        assertThat(body.path("truncate").booleanValue()).isEqualTo(sent);
    }
}
