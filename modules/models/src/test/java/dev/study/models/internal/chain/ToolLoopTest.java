package dev.study.models.internal.chain;

import static org.assertj.core.api.Assertions.assertThat;

import dev.study.core.internal.io.Json;
import dev.study.models.chat.Message;
import dev.study.models.chat.Reply;
import dev.study.models.chat.ToolCall;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ToolLoopTest {
    private final ToolLoop loop = new ToolLoop();

    @Test
    void callsAreRunInOrderAndGivenIdsThatNeverRepeat() {
        var conversation = new Scripted(calling("a", "b"), calling(), calling("c"), calling());

        assertThat(loop.untilAnswer(conversation).call()).isNull();
        loop.untilAnswer(conversation);

        assertThat(conversation.ran).containsExactly("a call_1", "b call_2", "c call_3");
        assertThat(conversation.resultsPerStep).containsExactly(2, 0, 1, 0);
    }

    @Test
    void aCallThatIsTheAnswerEndsTheLoopBeforeThoseAfterIt() {
        var conversation = new Scripted(calling("a", "submit", "b"));

        assertThat(loop.untilAnswer(conversation).call())
                .extracting(ToolCall::name)
                .isEqualTo("submit");
        assertThat(conversation.ran).containsExactly("a call_1");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void noCallCountsInAReplyThatWasCutOrWithheld(boolean cut) {
        var conversation = new Scripted(reply(cut, !cut, "a", "submit"));

        assertThat(loop.untilAnswer(conversation).call()).isNull();
        assertThat(conversation.ran).isEmpty();
    }

    private static Reply calling(String... tools) {
        return reply(false, false, tools);
    }

    private static Reply reply(boolean capped, boolean filtered, String... tools) {
        List<ToolCall> calls = Stream.of(tools)
                .map(name -> new ToolCall("", name, Json.object()))
                .toList();
        return new Reply("", "", calls, null, capped, filtered, Map.of(), List.of(), Json.object());
    }

    private static final class Scripted implements ToolLoop.Conversation {
        final List<String> ran = new ArrayList<>();
        final List<Integer> resultsPerStep = new ArrayList<>();
        private final Deque<Reply> replies;

        Scripted(Reply... replies) {
            this.replies = new ArrayDeque<>(List.of(replies));
        }

        @Override
        public Reply ask() {
            return replies.remove();
        }

        @Override
        public boolean isAnswer(ToolCall call) {
            return call.name().equals("submit");
        }

        @Override
        public Message.ToolResult run(ToolCall call) {
            ran.add(call.name() + " " + call.id());
            return new Message.ToolResult(call, "done", false);
        }

        @Override
        public void add(Message.Assistant reply, List<Message.ToolResult> results) {
            assertThat(results).extracting(Message.ToolResult::call).isEqualTo(reply.calls());
            resultsPerStep.add(results.size());
        }
    }
}
