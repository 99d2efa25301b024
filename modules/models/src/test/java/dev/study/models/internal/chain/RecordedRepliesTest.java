package dev.study.models.internal.chain;

import static org.assertj.core.api.Assertions.assertThat;

import dev.study.core.Exchange;
import dev.study.core.Role;
import dev.study.core.internal.driver.StoredExchanges;
import dev.study.core.internal.io.Json;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RecordedRepliesTest {
    private static final String ROUTE = "/chat/completions";

    private static byte[] request(String field, int cap) {
        return Json.bytes(Json.object().put("model", "m").put(field, cap));
    }

    @ParameterizedTest
    @CsvSource({"max_tokens, max_completion_tokens", "max_completion_tokens, max_tokens"})
    void aRecordingAnswersTheSameCapUnderItsOtherName(String recorded, String asked) {
        var exchange = new Exchange(
                1,
                "answer",
                Role.AGENT,
                "openai",
                ROUTE,
                Exchange.Body.of(request(recorded, 9)),
                200,
                Map.of(),
                Exchange.Body.of(new byte[0]),
                List.of(),
                null);
        var recordedReplies = new RecordedReplies(new StoredExchanges(List.of(), List.of(exchange), false));

        assertThat(recordedReplies.take(ROUTE, request(asked, 8))).isEmpty();
        assertThat(recordedReplies.take(ROUTE, request(asked, 9)).map(RecordedReplies.StoredReply::exchange))
                .hasValue(exchange);
    }
}
