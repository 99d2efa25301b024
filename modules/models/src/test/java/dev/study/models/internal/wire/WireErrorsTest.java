package dev.study.models.internal.wire;

import static org.assertj.core.api.Assertions.assertThat;

import dev.study.core.internal.io.Json;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class WireErrorsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            true  | 400 | none | The input token count (12) exceeds the maximum number of tokens allowed (10).
            true  | 400 | none | The input token count exceeds the maximum number of tokens allowed 10.
            true  | 400 | none | This model's maximum prompt length is 10 but the request contains 12 tokens.
            true  | 400 | none | Please reduce the length of the messages or completion.
            true  | 400 | none | input length and `max_tokens` exceed context limit: 9 + 3 > 10
            true  | 400 | context_length_exceeded | Too much.
            false | 429 | none | Please reduce the length of the messages or completion.
            false | 400 | none | max_tokens exceeds the maximum number of tokens allowed
            """)
    void aPromptThatDoesNotFitIsKnownByItsWordsOrItsCode(boolean tooLong, int status, String code, String message) {
        JsonNode body = Json.of(Map.of("error", Map.of("code", code, "message", message)));

        assertThat(WireErrors.promptTooLong(status, WireErrors.errorText(body), body))
                .isEqualTo(tooLong);
    }
}
