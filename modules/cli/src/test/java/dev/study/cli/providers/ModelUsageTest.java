package dev.study.cli.providers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.study.cli.ModelCase;
import dev.study.cli.Project.Ran;
import dev.study.core.Cause;
import dev.study.core.Product;
import dev.study.core.Stop;
import dev.study.core.internal.io.Json;
import dev.study.testkit.ModelServer;
import dev.study.testkit.ModelServer.Answer;
import dev.study.testkit.Slow;
import java.math.BigDecimal;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Slow
class ModelUsageTest extends ModelCase {
    private static final String PRICES = "prices: {lab/a: {input: 2, output: 10, cachedInput: 0.2, cacheWrite: 2.5}}\n";

    /** The quiz's answer, with one piece of its body replaced. */
    private ModelServer altered(String piece, String replacement) {
        return serve(request -> Answer.ok(ModelServer.quiz(request).body().replace(json(piece), json(replacement))));
    }

    @ParameterizedTest
    @ValueSource(strings = {"ollama", "openai", "anthropic"})
    void aReplyWithoutUsageIsGradedAndChargedAtItsCeilingUnlessUsageIsRequired(String wire) {
        ModelServer server = altered(wire.equals("ollama") ? "_count" : "usage", "other");

        Ran lenient = run(1, server.provider(wire, "") + ARM + PRICES, 0);

        assertThat(lenient.counts("a")).containsExactly(1, 0, 0);
        assertThat(lenient.spent("unknown")).isEqualTo(1);
        assertThat(usd(lenient))
                .isPositive()
                .isEqualByComparingTo(calls().get(0).admission().ceiling().usd());
        assertChargedAtCeilings();

        Ran strict = run(1, server.provider(wire, ", requireUsage: true") + ARM, 1);

        assertThat(strict.counts("a")).containsExactly(0, 0, 1);
        assertThat(failure().message()).contains("requireUsage");
    }

    @ParameterizedTest
    @ValueSource(strings = {"openai", "anthropic"})
    void cachedTokensAreCountedOnceAndPricedExactly(String wire) {
        ModelServer server = wire.equals("openai")
                ? altered(
                        "'prompt_tokens':20",
                        "'prompt_tokens':120,'prompt_tokens_details':{'cached_tokens':70,'cache_write_tokens':30}")
                : altered(
                        "'input_tokens':20",
                        "'input_tokens':20,'cache_read_input_tokens':70,'cache_creation_input_tokens':30");

        Ran ran = run(3, server.provider(wire, "") + ARM + PRICES, 0);

        assertThat(ran.spent("tokens")).isEqualTo(3 * 160);
        // 3 × (20 × 2 + 70 × 0.2 + 30 × 2.5 + 40 × 10) millionths
        assertThat(usd(ran)).isEqualByComparingTo("0.001587");
    }

    @Test
    void aLimitOnMoneyNeedsAPrice() {
        ModelServer server = serve(ModelServer::quiz);

        assertThat(refusal(server.arm() + "bounds: {series: {usd: 1}}")).contains("study.yaml:", "lab/a has no price");
        assertThat(server.requests).isEmpty();
    }

    @Test
    void aLimitOnMoneyHoldsAtAnyConcurrency() {
        ModelServer server = serve(ModelServer::quiz);

        Ran ran = run(30, server.arm() + PRICES + "room: {output: 40}\nbounds: {series: {usd: 0.005}}", 1);

        assertThat(usd(ran))
                .isBetween(new BigDecimal("0.003"), new BigDecimal("0.005"))
                .isEqualByComparingTo(BigDecimal.valueOf(440L * server.requests.size(), 6));
    }

    @Test
    void aProviderThatCountsMoreThanWasReservedIsChargedInFullAndLaterCeilingsGrow() {
        ModelServer server = altered("'prompt_tokens':20", "'prompt_tokens':9000");

        Ran ran = run(3, server.arm() + "room: {output: 40}\nconcurrency: 1", 0);

        assertThat(ran.counts("a")).containsExactly(3, 0, 0);
        assertThat(ran.spent("charged")).isEqualTo(3 * 9040);
        assertThat(ran.spent("overCeiling")).isEqualTo(1);
        assertThat(calls().get(1).admission().ceiling().tokens()).isEqualTo(9040);
    }

    @Test
    void suchACountFailsItsGoalWhenItPassesALimitAndDoesSoOnlyOnce() {
        ModelServer server = altered("'prompt_tokens':20", "'prompt_tokens':9000");

        Ran ran = run(2, server.arm() + "room: {output: 40}\nconcurrency: 1\nbounds: {goal: {tokens: 5000}}", 0);

        assertThat(failure().stop().id()).isEqualTo("Admitted tokens");
        assertThat(ran.spent("tokens")).isEqualTo(9040);
        assertThat(server.requests).hasSize(1);
    }

    @Test
    void aReplyCutAtTheCapIsAPartialProductUnlessTheRoomGradesIt() {
        ModelServer server = altered("'stop'", "'length'");

        Ran stopped = run(1, server.arm() + "room: {output: 40}", 0);

        assertThat(stopped.counts("a")).containsExactly(0, 0, 1);
        assertThat(stopped.spent("tokens")).isEqualTo(60);
        assertThat(failure().cause()).isEqualTo(Cause.CAPACITY);
        assertThat(failure().stop()).isEqualTo(Stop.of("model", "Output tokens", 40L, 40L));
        assertThat(product()).isEqualTo(new Product(Json.of("A0"), true));

        Ran graded = run(1, server.arm() + "room: {output: 40, onLength: grade}", 0);

        assertThat(graded.counts("a")).containsExactly(1, 0, 0);
        assertThat(graded.spent("capped")).isEqualTo(1);
        for (String result : List.of("run1", "run2")) {
            assertThat(project.study("report", result, "--format", "text").out())
                    .contains("room.output");
        }
    }

    @Test
    void aPromptThatOllamaCountsLargerThanTheRoomIsAWindowStopAndIsStillCharged() {
        ModelServer server = serve(ModelServer::quiz);

        Ran ran = run(1, server.provider("ollama", "") + ARM + "room: {context: 64, output: 40, safety: 5}", 0);

        assertThat(failure().stop()).isEqualTo(Stop.of("window", "Prompt tokens", 19L, 20L));
        assertThat(ran.spent("tokens")).isEqualTo(60);
    }

    private static BigDecimal usd(Ran ran) {
        return new BigDecimal(ran.json().at("/usage/0/usd").asString());
    }
}
