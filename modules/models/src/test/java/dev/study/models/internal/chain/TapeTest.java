package dev.study.models.internal.chain;

import static org.assertj.core.api.Assertions.assertThat;

import dev.study.core.Exchange;
import dev.study.core.Role;
import dev.study.core.internal.driver.Recording;
import dev.study.core.internal.io.Json;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TapeTest {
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
        var tape = new Tape(new Recording(List.of(), List.of(exchange), false));

        assertThat(tape.take(ROUTE, request(asked, 8))).isEmpty();
        assertThat(tape.take(ROUTE, request(asked, 9)).map(Tape.Answer::exchange))
                .hasValue(exchange);
    }
}
