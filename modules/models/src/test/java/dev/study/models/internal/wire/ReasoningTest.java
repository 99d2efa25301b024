package dev.study.models.internal.wire;

import static dev.study.models.internal.wire.WireSamples.DEFAULTS;
import static dev.study.models.internal.wire.WireSamples.ROUTES;
import static dev.study.models.internal.wire.WireSamples.json;
import static dev.study.models.internal.wire.WireSamples.whole;
import static org.assertj.core.api.Assertions.assertThat;

import dev.study.core.internal.io.Json;
import dev.study.models.chat.Chat;
import dev.study.models.chat.Message;
import dev.study.models.chat.Reply;
import java.util.List;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The replies are written from the providers' documents and clients. */
class ReasoningTest {
    private static final Chat ASKED = Chat.of("m", "Q").withTools(List.of(new Chat.Tool("f", "", Json.object())));

    @Test
    void anthropicsBlocksGoBackInTheirOrderWithTheirSignatures() {
        JsonNode next = afterTools(
                "anthropic",
                "{'type':'message_start'}",
                "{'type':'content_block_start','index':0,'content_block':{'type':'thinking','thinking':'','signature':''}}",
                "{'type':'content_block_delta','index':0,'delta':{'thinking':'h'}}",
                "{'type':'content_block_delta','index':0,'delta':{'thinking':'m'}}",
                "{'type':'content_block_delta','index':0,'delta':{'signature':'s'}}",
                "{'type':'content_block_start','index':1,'content_block':{'type':'text','text':''}}",
                "{'type':'content_block_start','index':2,'content_block':{'type':'tool_use','id':'c','name':'f','input':{}}}",
                "{'type':'content_block_delta','index':2,'delta':{'partial_json':'{\\'a\\':1}'}}",
                "{'type':'content_block_start','index':3,'content_block':{'type':'redacted_thinking','data':'x'}}",
                "{'type':'message_delta','delta':{'stop_reason':'tool_use'}}",
                "{'type':'message_stop'}");

        assertThat(next.at("/messages/1/content")).isEqualTo(json("""
                [{'type':'thinking','thinking':'hm','signature':'s'},
                 {'type':'tool_use','id':'c','name':'f','input':{'a':1}}, {'type':'redacted_thinking','data':'x'}]"""));
    }

    @Test
    void aChatCompletionsReasoningGoesBackInTheFieldsThatItCameIn() {
        JsonNode next = afterTools(
                "chat",
                "{'choices':[{'delta':{'reasoning':'h','reasoning_details':[{'type':'t','index':0,'text':'h'}]}}]}",
                "{'choices':[{'delta':{'reasoning':'m','reasoning_details':[{'type':'t','index':0,'text':'m','signature':'s'},{'type':'e','data':'x'}]}}]}",
                "{'choices':[{'delta':{'tool_calls':[{'index':0,'id':'a','function':{'name':'f'}},{'index':1,'id':'b','function':{'name':'f'},'extra_content':{'g':1}}]}}]}",
                "[DONE]");

        assertThat(next.at("/messages/1")).isEqualTo(json("""
                {'role':'assistant','content':'','reasoning':'hm',
                 'reasoning_details':[{'type':'t','index':0,'text':'hm','signature':'s'},{'type':'e','data':'x'}],
                 'tool_calls':[{'id':'a','type':'function','function':{'name':'f','arguments':'{}'}},
                   {'id':'b','type':'function','function':{'name':'f','arguments':'{}'},'extra_content':{'g':1}}]}"""));
    }

    @Test
    void encryptedItemsGoBackAndNothingIsStored() {
        String reasoning = "{'type':'reasoning','id':'r','summary':[],'encrypted_content':'x'}";
        String call = "{'type':'function_call','id':'i','call_id':'c','name':'f','arguments':'{}'}";
        JsonNode next = afterTools(
                "responses",
                "{'type':'response.output_item.done','output_index':0,'item':" + reasoning + "}",
                "{'type':'response.completed','response':{'output':[{'type':'reasoning','id':'r'}," + call + "]}}");

        assertThat(next.path("input"))
                .containsExactly(
                        json("{'role':'user','content':'Q'}"),
                        json(reasoning),
                        json(call),
                        json("{'type':'function_call_output','call_id':'c','output':'7'}"));
        assertThat(next.path("store")).isEqualTo(json("false"));
    }

    @Test
    void reasoningThatIsOnlyNamedIsLeftOut() {
        JsonNode next = afterTools(
                "responses",
                "{'type':'response.completed','response':{'output':[{'type':'reasoning','id':'r'},{'type':'function_call','id':'i','call_id':'c','name':'f'}]}}");

        assertThat(next.at("/input/1"))
                .isEqualTo(json("{'type':'function_call','call_id':'c','name':'f','arguments':'{}'}"));
    }

    @Test
    void geminisSignedPartsGoBackAndTheResultsShareATurn() {
        String calls =
                "{'functionCall':{'name':'f','args':{}},'thoughtSignature':'s'},{'functionCall':{'id':'b','name':'f'}}";
        JsonNode next = afterTools(
                "gemini",
                "{'candidates':[{'content':{'parts':[{'text':'h','thought':true},{'text':'m','thought':true},{'text':'A'}]}}]}",
                "{'candidates':[{'content':{'parts':[" + calls + ",{'text':''}]},'finishReason':'STOP'}]}");

        assertThat(next.at("/contents/1/parts"))
                .isEqualTo(json("[{'text':'hm','thought':true},{'text':'A'}," + calls + "]"));
        assertThat(next.at("/contents/2/parts")).isEqualTo(json("""
                [{'functionResponse':{'name':'f','response':{'output':'7'}}},
                 {'functionResponse':{'id':'b','name':'f','response':{'output':'7'}}}]"""));
        assertThat(ROUTES.get("gemini").toolOutputs(next))
                .map(WireRoute.ToolOutput::value)
                .containsExactly(json("'7'"), json("'7'"));
    }

    @Test
    void thinkingGoesBackOnlyToItsOwnWireAndOnlyWithTools() {
        Message.Assistant turn = whole("ollama", "{'message':{'content':'A','thinking':'hm'},'done':true}")
                .message();

        assertThat(OllamaWire.CHAT.encode(ASKED.then(turn)).at("/messages/1/thinking"))
                .isEqualTo(json("'hm'"));
        assertThat(OllamaWire.CHAT.encode(Chat.of("m", "Q").then(turn)).toString())
                .doesNotContain("hm");
        assertThat(OpenAiWire.CHAT.encode(ASKED.then(turn)).toString()).doesNotContain("hm");
    }

    /** The request that follows a reply, whose prompt must still be bounded by its bytes. */
    private static JsonNode afterTools(String route, String... events) {
        Reply reply = whole(route, events);
        Message[] results = reply.calls().stream()
                .map(call -> new Message.ToolResult(call, "7", false))
                .toArray(Message[]::new);
        ObjectNode next = ROUTES.get(route).encode(ASKED.then(reply.message()).then(results));
        assertThat(ROUTES.get(route).shape(next, DEFAULTS).bounded()).isTrue();
        return next;
    }
}
