package dev.study.models.internal.chain;

import static org.assertj.core.api.Assertions.assertThat;

import dev.study.core.Role;
import dev.study.core.internal.io.Json;
import dev.study.core.meter.Ask;
import dev.study.core.meter.Limits;
import dev.study.core.meter.Source;
import dev.study.models.internal.provider.ContextWindow;
import dev.study.models.internal.provider.ModelProvider;
import dev.study.models.internal.provider.ProviderHealth;
import dev.study.models.internal.provider.ProviderLifecycle;
import dev.study.models.internal.provider.ProviderPolicy;
import dev.study.models.internal.provider.TokenPrice;
import dev.study.models.internal.wire.OllamaWire;
import dev.study.models.internal.wire.OpenAiWire;
import dev.study.models.internal.wire.WireRoute;
import dev.study.models.internal.wire.Wires;
import dev.study.models.transport.Transport;
import java.math.BigDecimal;
import java.net.URI;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Nothing is sent here: an address only decides how a request is written. */
class PreparedRequestTest {
    private static final String LOCAL = "http://127.0.0.1:1/v1";
    private static final ContextWindow OPEN = new ContextWindow(null, 100, 0, null, null, false);
    private static final Limits REQUEST = new Limits(1000, 1, 50_000, 1 << 20, null);
    private static final TokenPrice PRICE =
            new TokenPrice(new BigDecimal("1"), new BigDecimal("10"), new BigDecimal("0.1"), new BigDecimal("2"));

    @ParameterizedTest
    @CsvSource({
        "https://api.openai.com/v1, gpt-4o, max_completion_tokens",
        "https://lab.openai.azure.com/openai/v1, mine, max_completion_tokens",
        "http://127.0.0.1:1/v1, o3-mini, max_completion_tokens",
        "http://127.0.0.1:1/v1, gpt-5, max_completion_tokens",
        "http://127.0.0.1:1/v1, ft:o4-mini:acme::x1, max_completion_tokens",
        "http://127.0.0.1:1/v1, ft:gpt-5:acme::x1, max_completion_tokens",
        "http://127.0.0.1:1/v1, ft:open-mistral-7b:x1, max_tokens",
        "http://127.0.0.1:1/v1, o1:latest, max_tokens",
        "http://127.0.0.1:1/v1, gpt-oss:20b, max_tokens",
        "http://127.0.0.1:1/v1, qwen3, max_tokens"
    })
    void theCapGoesInTheFieldThatTheUpstreamHonours(String url, String model, String field) {
        for (String own : List.of("", ",'max_tokens':100", ",'max_completion_tokens':100", ",'max_tokens':0")) {
            JsonNode body = prepare(url, OpenAiWire.CHAT, OPEN, "{'model':'" + model + "'" + own + "}")
                    .body();

            assertThat(body).as(own).hasToString("{\"model\":\"%s\",\"%s\":100}".formatted(model, field));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"0", "-1", "null", "'many'"})
    void aCapThatLimitsNothingIsReplaced(String cap) {
        PreparedRequest request = prepare(LOCAL, OllamaWire.CHAT, OPEN, "{'options':{'num_predict':" + cap + "}}");

        assertThat(request.body().at("/options/num_predict").asLong()).isEqualTo(100);
    }

    @Test
    void theCeilingCoversEveryByteAndEveryAnswerAtTheHighestInputPrice() {
        PreparedRequest request = prepare(
                LOCAL, OpenAiWire.CHAT, OPEN, "{'model':'m','n':3,'messages':[{'content':'" + "語".repeat(999) + "'}]}");
        long prompt = request.promptBound(REQUEST.tokens());
        Ask ask = request.ask(REQUEST, Source.LIVE);

        assertThat(prompt).isBetween(3L * 999, 4L * 999);
        assertThat(ask.tokens()).isEqualTo(prompt + 300);
        assertThat(ask.usd()).isEqualByComparingTo(BigDecimal.valueOf(2 * prompt + 10 * 300, 6));
    }

    @Test
    void toolTextIsAllowedForAsATemplateEscapesIt() {
        String tools = "{'tools':[{'function':{'description':'" + "<".repeat(1000) + "'}}]}";

        assertThat(prepare(LOCAL, OllamaWire.CHAT, OPEN, tools).promptBound(REQUEST.tokens()))
                .isGreaterThan(6000);
    }

    @Test
    void aPromptIsNeverBoundedAboveTheContext() {
        String body = "{'messages':[{'content':'" + "x".repeat(9000) + "'}]}";

        assertThat(prepare(LOCAL, OpenAiWire.CHAT, context(2048), body).promptBound(REQUEST.tokens()))
                .isEqualTo(2048);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            /api/chat         | {'messages':[{'images':['AA==']}]}
            /chat/completions | {'messages':[{'content':[{'type':'image_url'}]}]}
            /responses        | {'previous_response_id':'r'}
            /responses        | {'tools':[{'type':'web_search'}]}
            /v1/messages      | {'messages':[{'content':[{'type':'tool_result','content':[{'type':'document'}]}]}]}
            """)
    void aPromptThatIsNotInItsBytesReservesTheContextElseTheRequestLimit(String path, String body) {
        WireRoute route = Wires.ALL.stream()
                .flatMap(wire -> wire.routes().stream())
                .filter(known -> known.path().equals(path))
                .findFirst()
                .orElseThrow();

        assertThat(prepare(LOCAL, route, context(8192), body).promptBound(REQUEST.tokens()))
                .isEqualTo(8192);
        assertThat(prepare(LOCAL, route, OPEN, body).ask(REQUEST, Source.LIVE).tokens())
                .isEqualTo(REQUEST.tokens());
    }

    private static ContextWindow context(long tokens) {
        return new ContextWindow(tokens, 100, 0, null, null, false);
    }

    private static PreparedRequest prepare(String url, WireRoute route, ContextWindow room, String singleQuoted) {
        Transport none = (request, onCancel) -> {
            throw new AssertionError("sent " + request);
        };
        var provider = new ModelProvider(
                "lab",
                route.wire(),
                URI.create(url),
                Map.of(),
                0,
                null,
                null,
                false,
                false,
                null,
                Map.of("m", PRICE),
                Json.object(),
                none,
                new ProviderHealth(),
                ProviderPolicy.NONE,
                ProviderLifecycle.NONE);
        var body = (ObjectNode) Json.parse(singleQuoted.replace('\'', '"'));
        return PreparedRequest.of(provider, route, Role.AGENT, room, body, Map.of());
    }
}
