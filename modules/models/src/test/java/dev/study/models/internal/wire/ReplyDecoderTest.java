package dev.study.models.internal.wire;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.study.core.internal.io.Json;
import dev.study.models.chat.Reply;
import dev.study.models.chat.ToolCall;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The captures are the bodies of real replies from Ollama 0.24.0. */
class ReplyDecoderTest {
    private static final Map<String, WireRoute> ROUTES = Map.of(
            "ollama", OllamaWire.CHAT,
            "chat", OpenAiWire.CHAT,
            "responses", OpenAiWire.RESPONSES,
            "anthropic", AnthropicWire.MESSAGES);

    @ParameterizedTest
    @CsvSource({
        "ollama, chat-stream, `yQ, 3",
        "chat, openai-chat-stream, `y, 2",
        "responses, openai-responses-stream, `y, 2",
        "anthropic, anthropic-stream, `y, 2"
    })
    void aRealStreamGivesItsTextAndCountsAndSaysThatItMetTheCap(String route, String name, String text, long output)
            throws IOException {
        Reply reply = whole(route, capture(name));

        assertThat(reply.text()).isEqualTo(text);
        assertThat(reply.counts())
                .isEqualTo(new Reply.Counts(21, output, reply.counts().cachedInput(), 0));
        assertThat(reply.capped()).isTrue();
        assertThat(whole(route, capture(name).replace("\n", "\r\n"))).isEqualTo(reply);
    }

    @ParameterizedTest
    @CsvSource({
        "ollama, chat-stream",
        "chat, openai-chat-stream",
        "responses, openai-responses-stream",
        "anthropic, anthropic-stream"
    })
    void aStreamCutAtAnyByteIsNotWhole(String route, String name) throws IOException {
        String stream = capture(name).strip();

        for (int length = 0; length < stream.length(); length++) {
            assertThat(read(route, stream.substring(0, length)).finish())
                    .as("cut at %d", length)
                    .isPresent();
        }
    }

    @ParameterizedTest
    @CsvSource({
        "ollama, chat-repeat-abort, terminal event",
        "ollama, chat-runner-killed, unexpected EOF",
        "chat, openai-chat-runner-killed, terminal event",
        "anthropic, anthropic-runner-killed, terminal event"
    })
    void aRealStreamThatEndedEarlyKeepsItsTextAndSaysWhy(String route, String name, String why) throws IOException {
        ReplyDecoder decoder = read(route, capture(name));

        assertThat(decoder.finish().orElseThrow()).contains(why);
        assertThat(decoder.reply().text()).isNotEmpty();
        assertThat(decoder.reply().counts()).isNull();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            error: {'code':500,'message':'it died'}                             | error: it died
            event: error~data: {'message':'it died'}                            | error: it died
            data: it died~event:error                                           | it died
            event: error                                                        | reported an error
            data: {'object':'error','message':'it died'}                        | error: it died
            data: {'choices':[{'finish_reason':'aborted'}]}                      | aborted
            data: {'choices':[{'finish_reason':'insufficient_system_resource'}]} | insufficient
            """)
    void aStreamThatItsServerBrokeOffIsNotWholeThoughItEndsAsUsual(String event, String why) {
        String rest = json(event).replace('~', '\n') + "\n\n" + events("[DONE]");
        ReplyDecoder decoder = read("chat", events("{'choices':[{'delta':{'content':'A'}}]}") + rest);

        assertThat(decoder.finish().orElseThrow()).contains(why);
        assertThat(decoder.reply().text()).isEqualTo("A");
        assertThat(read("chat", rest).finish()).isEqualTo(decoder.finish());
    }

    @ParameterizedTest
    @CsvSource({"model_length, true", "max_tokens, true", "MAX_TOKENS, true", "STOP, false", "'', false"})
    void otherServersNamesForTheCapAreKnown(String reason, boolean capped) {
        String stream = events("{'choices':[{'delta':{'content':'A'},'finish_reason':'" + reason + "'}]}", "[DONE]");

        assertThat(whole("chat", stream).capped()).isEqualTo(capped);
    }

    @Test
    void aRealToolCallIsReadWithOllamasTimings() throws IOException {
        Reply reply = whole("ollama", capture("chat-tool-call"));

        assertThat(reply.calls()).containsExactly(new ToolCall("call_ccz5zvs9", "add", Json.parse("{\"a\":1}")));
        assertThat(reply.timing()).containsEntry("eval_duration", 10_399_106L).hasSize(4);
    }

    @Test
    void anAbsentTimingIsUnknownAndAMalformedOneIsNamed() {
        Reply reply = whole("ollama", json("{'message':{},'done':true,'total_duration':7,'eval_duration':'soon'}"));

        assertThat(reply.timing()).isEqualTo(Map.of("total_duration", 7L));
        assertThat(reply.malformed()).containsExactly("eval_duration");
    }

    @Test
    void toolArgumentsThatComeInPiecesAreJoined() {
        String stream = events(
                "{'choices':[{'delta':{'tool_calls':[{'index':0,'id':'c','function':{'name':'add','arguments':'[1,'}}]}}]}",
                "{'choices':[{'delta':{'tool_calls':[{'index':0,'function':{'arguments':'2]'}}]}}]}",
                "[DONE]");

        assertThat(whole("chat", stream).calls()).containsExactly(new ToolCall("c", "add", Json.parse("[1,2]")));
    }

    /** A piece is {@code index/id/name/arguments}, and a call is the same without the index. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            0/a/f/ 1/b/g/[2 0///[1] 1///]           | a/f/[1] b/g/[2]
            1/b/g/[2] 0/a/f/[1]                     | a/f/[1] b/g/[2]
            /a/f/ ///[1 ///] /b/f/ ///[2]           | a/f/[1] b/f/[2]
            0/a/f/ 0///[1] 0/b/f/ 0///[2] 1/c/f/[3] | a/f/[1] b/f/[2] c/f/[3]
            0//f/[1] 0//f/[2]                       | /f/[1] /f/[2]
            0//f/ 0///[1] 0//f/ 0///[2]             | /f/[1] /f/[2]
            //f/ //g/                               | /f/{} /g/{}
            0/a/f/ 0/b//[1 0/c//]                   | a/f/[1]
            0//f/ 0/a//[1]                          | a/f/[1]
            0/a/f/[1] 0/a/f/[1]                     | a/f/[1]
            0/a/f/{} 0/a/f/[1 0///]                 | a/f/[1]
            0/a// 0//f/[1]                          | a/f/[1]
            0/a/f/[[1] 0/a/f/] 0/a/f/               | a/f/[[1]]
            0//f/['\\'] 0//f/']                     | /f/['\\']']
            """)
    void toolCallsAreToldApartHoweverTheirPiecesAreMarked(String pieces, String calls) {
        String stream = Stream.of(json(pieces).split(" ", -1))
                .map(piece -> piece.split("/", -1))
                .map(part ->
                        json("data: {'choices':[{'delta':{'tool_calls':[{%s'id':'%s','function':{'name':'%s','arguments':%s}}]}}]}\n\n")
                                .formatted(
                                        part[0].isEmpty() ? "" : "\"index\":" + part[0] + ",",
                                        part[1],
                                        part[2],
                                        Json.string(part[3])))
                .collect(Collectors.joining());

        assertThat(whole("chat", stream + events("[DONE]")).calls())
                .map(call -> call.id() + "/" + call.name() + "/" + Json.string(call.arguments()))
                .containsExactly(json(calls).split(" ", -1));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            chat      | {'choices':[{'message':{},'finish_reason':'stop'}],'usage':{'prompt_tokens':100,'completion_tokens':5,'prompt_tokens_details':{'cached_tokens':60,'cache_write_tokens':30}}}
            responses | {'status':'completed','usage':{'input_tokens':100,'output_tokens':5,'input_tokens_details':{'cached_tokens':60,'cache_write_tokens':30}}}
            anthropic | {'stop_reason':'end_turn','usage':{'input_tokens':10,'output_tokens':5,'cache_read_input_tokens':60,'cache_creation_input_tokens':30}}
            """)
    void cachedTokensAreCountedOnce(String route, String body) {
        assertThat(whole(route, json(body)).counts()).isEqualTo(new Reply.Counts(100, 5, 60, 30));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "null",
                "{'prompt_tokens':0,'completion_tokens':0}",
                "{'prompt_tokens':20}",
                "{'prompt_tokens':-20,'completion_tokens':40}",
                "{'prompt_tokens':'20','completion_tokens':'40'}",
                "{'prompt_tokens':1e30,'completion_tokens':40}"
            })
    void countsThatCannotBeBelievedAreUnknown(String usage) {
        String body = json("{'choices':[{'message':{'content':'A'},'finish_reason':'stop'}],'usage':" + usage + "}");

        assertThat(whole("chat", body).counts()).isNull();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            ollama    | {'message':{'content':42},'done':true}
            ollama    | {'message':{'content':{'text':'A'}},'done':true}
            ollama    | {'message':'A','done':true}
            ollama    | {'response':42,'done':true}
            chat      | {'choices':[{'message':{'content':42},'finish_reason':'stop'}]}
            chat      | {'choices':[{'message':{'content':['A']},'finish_reason':'stop'}]}
            chat      | {'choices':'A'}
            responses | {'status':'completed','output':'A'}
            responses | {'status':'completed','output':[{'type':'message','content':'A'}]}
            responses | {'status':'completed','output':[{'type':'message','content':[{'text':42}]}]}
            anthropic | {'content':'A','stop_reason':'end_turn'}
            anthropic | {'content':[{'type':'text','text':42}],'stop_reason':'end_turn'}
            """)
    void anAnswerOfTheWrongTypeIsAFlawAndNotAnEmptyAnswer(String route, String body) {
        assertThat(read(route, json(body)).finish()).isPresent();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            <think>hm</think> A        | A                      | hm
            hm~</think>~A              | A                      | hm
            hm? No.</think>A           | A                      | hm? No.
            hm. </think>~~A            | A                      | hm.
            hm~</think>A               | A                      | hm
            in <think> tags~</think>A  | A                      | in <think> tags
            that's it.</think>It's A   | It's A                 | that's it.
            say "A"</think>"A"         | "A"                    | say "A"
            no `</think>`.</think>A    | A                      | no `</think>`.
            <think>never ends          | ''                     | never ends
            Close it with </think> tag | Close it with </think> tag | ''
            Use <think>x</think> here  | Use <think>x</think> here  | ''
            """)
    void onlyLeadingThinkingIsTakenOutOfTheAnswer(String said, String answer, String thinking) {
        Reply reply = whole(
                "ollama",
                "{\"message\":{\"content\":%s},\"done\":true}".formatted(Json.string(said.replace('~', '\n'))));

        assertThat(reply.text()).isEqualTo(answer);
        assertThat(reply.thinking()).isEqualTo(thinking);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "A. Like so:\n```\n<think>\nhm\n</think>\nA\n```",
                "A. Like so:\n<think>\nhm\n</think>\nA",
                "A. Like so:\n```xml\nhm\n</think>\nA\n```",
                "Split at `</think>`",
                "text.split('</think>')",
                "{\"a\": \"\\\"hm</think>A\"}",
                "It is “</think>”",
                "It is **</think>**",
                "re.sub(r'.*</think>', '', text)",
                "It ends with </think>."
            })
    void anAnswerThatQuotesTheClosingTagIsKeptWhole(String said) {
        Reply reply = whole("ollama", "{\"message\":{\"content\":%s},\"done\":true}".formatted(Json.string(said)));

        assertThat(reply.text()).isEqualTo(said);
    }

    @Test
    void aDraftThatThinkingLeavesOpenHidesNoClosingTag() {
        assertThat(InlineThinking.of("```\nB\n</think>\n```\nA\n```").answer()).isEqualTo("```\nA\n```");
    }

    private static ReplyDecoder read(String route, String body) {
        var decoder = new ReplyDecoder(ROUTES.get(route), true, 2);
        decoder.read(body.getBytes(UTF_8));
        return decoder;
    }

    private static Reply whole(String route, String body) {
        ReplyDecoder decoder = read(route, body);
        assertThat(decoder.finish()).isEmpty();
        return decoder.reply();
    }

    private static String json(String singleQuoted) {
        return singleQuoted.replace('\'', '"');
    }

    private static String events(String... data) {
        return Stream.of(data).map(each -> "data: " + json(each) + "\n\n").collect(Collectors.joining());
    }

    private static String capture(String name) throws IOException {
        try (InputStream in = ReplyDecoderTest.class.getResourceAsStream("/captures/" + name + ".txt")) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }

    @Test
    void ollamasCachedCountIsKeptAndAnAbsentOneIsNull() {
        String reply = "{'message': {'content': 'x'}, 'done': true, 'prompt_eval_count': 9, 'eval_count': 1%s}";
        assertThat(whole("ollama", json(reply.formatted(", 'prompt_eval_cached_count': 4")))
                        .counts())
                .isEqualTo(new Reply.Counts(9, 1, 4, 0));
        assertThat(whole("ollama", json(reply.formatted(""))).counts().cachedInput())
                .isNull();
    }
}
