package dev.study.models.internal.wire;

import static dev.study.models.internal.wire.WireSamples.stream;
import static dev.study.models.internal.wire.WireSamples.whole;
import static org.assertj.core.api.Assertions.assertThat;

import dev.study.models.chat.Reply;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EndingsTest {
    private static final Map<String, String> STREAMS = Map.of(
            "ollama", "{'message':{'content':'A'},'done':true,'done_reason':'%s'}",
            "chat", "{'choices':[{'delta':{'content':'A'},'finish_reason':'%s'}]}~[DONE]",
            "responses", "{'type':'response.incomplete','response':{'incomplete_details':{'reason':'%s'}}}",
            "anthropic",
                    "{'type':'message_start'}~{'type':'message_delta','delta':{'stop_reason':'%s'}}~{'type':'message_stop'}",
            "gemini", "{'candidates':[{'content':{'parts':[{'text':'A'}]},'finishReason':'%s'}]}");

    @ParameterizedTest
    @CsvSource({
        "ollama, stop, answered",
        "ollama, novel, failed",
        "chat, eos, answered",
        "chat, content_filter: PROHIBITED_CONTENT, withheld",
        "chat, novel, failed",
        "responses, max_output_tokens, cut",
        "responses, content_filter, withheld",
        "responses, steered, failed",
        "anthropic, stop_sequence, answered",
        "anthropic, pause_turn, paused",
        "anthropic, schema_enforcement_failed, withheld",
        "anthropic, server_timeout, failed",
        "gemini, STOP, answered",
        "gemini, MAX_TOKENS, cut",
        "gemini, RECITATION, withheld",
        "gemini, MALFORMED_FUNCTION_CALL, withheld",
        "gemini, MISSING_THOUGHT_SIGNATURE, failed",
        "gemini, OTHER, failed",
        "gemini, '', failed"
    })
    void onlyAWordThatIsKnownToBeGoodGivesAnAnswer(String route, String word, String expected) {
        assertThat(outcome(route, STREAMS.get(route).formatted(word))).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            chat   | {'choices':[{'delta':{},'finish_reason':'stop'}],'x_groq':{'error':'over capacity'}}~[DONE] | failed
            chat   | {'choices':[{'delta':{},'error':{'message':'it died'}}]}~[DONE]                              | failed
            chat   | {'error':{'code':'tool_use_failed','message':'bad call'}}                                    | withheld
            gemini | {'promptFeedback':{'blockReason':'OTHER'}}                                                   | withheld
            """)
    void aFailureInAVendorsOwnFieldIsRead(String route, String events, String expected) {
        assertThat(outcome(route, events)).isEqualTo(expected);
    }

    @Test
    void commentaryIsNoPartOfTheAnswer() {
        Reply reply = whole("responses", """
                {'type':'response.completed','response':{'output':[\
                {'type':'message','phase':'commentary','content':[{'text':'Looking.'}]},\
                {'type':'message','phase':'final_answer','content':[{'text':'A'}]}]}}""");

        assertThat(List.of(reply.text(), reply.thinking())).containsExactly("A", "Looking.");
    }

    @Test
    void thinkingAmongTheContentsPartsIsKept() {
        Reply reply = whole("chat", """
                {'choices':[{'delta':{'content':[{'type':'thinking','thinking':[{'text':'Hm.'}]},{'text':'A'}]}}]}""", "[DONE]");

        assertThat(List.of(reply.text(), reply.thinking())).containsExactly("A", "Hm.");
    }

    @Test
    void reasoningPastTheCapDoesNotCutACompletedReply() {
        assertThat(outcome("responses", """
                {'type':'response.completed','response':{'usage':{'input_tokens':1,'output_tokens':90001,\
                'output_tokens_details':{'reasoning_tokens':90000}}}}""")).isEqualTo("answered");
    }

    private static String outcome(String route, String events) {
        ReplyDecoder decoder = stream(route, events.split("~", -1));
        if (decoder.finish().isPresent()) {
            return "failed";
        }
        Reply reply = decoder.reply();
        if (reply.capped() || reply.filtered()) {
            return reply.capped() ? "cut" : "withheld";
        }
        return reply.paused() ? "paused" : "answered";
    }
}
