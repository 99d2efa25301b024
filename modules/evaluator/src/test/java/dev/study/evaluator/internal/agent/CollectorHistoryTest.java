package dev.study.evaluator.internal.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.study.core.internal.io.Json;
import dev.study.models.chat.Chat;
import dev.study.models.chat.Message;
import dev.study.models.chat.ToolCall;
import java.util.List;
import org.junit.jupiter.api.Test;

class CollectorHistoryTest {
    @Test
    void aLongCollectionKeepsEveryReferenceAndTheLatestFactWhole() {
        Chat chat = Chat.of("m", "the index");
        String content = "x".repeat(5_000);
        for (int i = 1; i <= 120; i++) {
            var call = new ToolCall("c" + i, "observe", Json.object());
            chat = CollectorHistory.within(
                    chat.then(
                            new Message.Assistant("", List.of(call)),
                            new Message.ToolResult(call, "obs:" + i + " " + content, false)),
                    60_000);
        }
        List<String> results = chat.messages().stream()
                .filter(Message.ToolResult.class::isInstance)
                .map(message -> ((Message.ToolResult) message).text())
                .toList();
        assertThat(String.join("", results).length()).isLessThan(60_000);
        assertThat(results.get(0)).startsWith("obs:1 ").contains("Dropped");
        assertThat(results).hasSize(120).last().isEqualTo("obs:120 " + content);
    }
}
