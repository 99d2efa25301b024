package dev.study.drivers.internal.worker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.study.core.internal.io.Json;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class WorkerFramesTest {
    private static JsonNode answer(String value) {
        return WorkerFrames.parse(("{\"type\":\"answer\",\"id\":1,\"value\":" + value + "}").getBytes(UTF_8));
    }

    @Test
    void takesValuesUpToEachLimit() {
        assertThat(answer("[" + "{},".repeat(499_995) + "{}]").path("value").size())
                .isEqualTo(499_996);
        assertThat(Json.depth(answer("[".repeat(200) + "]".repeat(200)).path("value")))
                .isEqualTo(200);
    }

    @Test
    void namesTheLimitThatAFramePasses() {
        Map.of(
                        "[" + "{},".repeat(499_996) + "{}]",
                        "500,000 values",
                        "[".repeat(201) + "]".repeat(201),
                        "200 deep",
                        "[".repeat(100_000),
                        "200 deep",
                        "1".repeat(2_000),
                        "1,000 digits")
                .forEach((value, limit) -> assertThatThrownBy(() -> answer(value))
                        .isInstanceOf(WorkerProtocolException.class)
                        .hasMessageContaining(limit));
    }
}
