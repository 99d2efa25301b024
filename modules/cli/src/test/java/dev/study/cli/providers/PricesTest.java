package dev.study.cli.providers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.study.cli.ModelCase;
import dev.study.testkit.ModelServer;
import dev.study.testkit.Slow;
import java.math.BigDecimal;
import java.util.Map;
import org.junit.jupiter.api.Test;

@Slow
class PricesTest extends ModelCase {
    private void builtIn(String prefix, ModelServer.Script script) {
        project.environment.put(prefix + "_BASE_URL", serve(script).url());
    }

    private static ModelServer.Answer chat(String tier, String more) {
        return ModelServer.events(
                json("{'choices':[{'index':0,'delta':{'content':'A0'},'finish_reason':'stop'}]}"),
                json("{'choices':[],'service_tier':'%s','usage':{'prompt_tokens':20,'completion_tokens':40%s}}")
                        .formatted(tier, json(more)),
                "[DONE]");
    }

    /** The result's own prices are used here, so that a refreshed catalogue does not break the test. */
    private BigDecimal cost(int call, Map<String, Integer> tokens) {
        Map<String, String> prices = calls().get(call).usage().call().prices();
        return tokens.entrySet().stream()
                .map(kind -> new BigDecimal(prices.get(kind.getKey())).multiply(BigDecimal.valueOf(kind.getValue(), 6)))
                .reduce(BigDecimal.ZERO, BigDecimal::add);
    }

    @Test
    void eachCallIsChargedAsItWasServedAndKeepsItsPrices() {
        builtIn("OPENAI", request -> chat(request.body().path("service_tier").stringValue("default"), ""));
        builtIn("OPENROUTER", request -> chat("default", ",'cost':0.0042"));
        builtIn(
                "ANTHROPIC",
                request -> ModelServer.events(
                        json(
                                "{'type':'message_start','message':{'usage':{'input_tokens':5,'cache_creation_input_tokens':30,"
                                        + "'cache_creation':{'ephemeral_1h_input_tokens':10}}}}"),
                        json("{'type':'content_block_start','index':0,'content_block':{'type':'text','text':'A0'}}"),
                        json("{'type':'message_delta','delta':{'stop_reason':'end_turn'},'usage':{'output_tokens':2}}"),
                        json("{'type':'message_stop'}")));

        run(1, """
                arms:
                  a: {model: openai/gpt-4o-mini}
                  b: {model: openai/gpt-4o-mini, options: {service_tier: priority}}
                  c: {model: anthropic/claude-haiku-4-5}
                  d: {model: openrouter/lab/unlisted}
                """, 0);

        assertThat(calls().get(0).charged().usd()).isEqualByComparingTo(cost(0, Map.of("input", 20, "output", 40)));
        assertThat(calls().get(1).charged().usd())
                .isGreaterThan(calls().get(0).charged().usd());
        assertThat(calls().get(2).charged().usd())
                .isEqualByComparingTo(cost(2, Map.of("input", 5, "cacheWrite", 20, "cacheWriteLong", 10, "output", 2)));
        assertThat(calls().get(3).charged().usd()).isEqualByComparingTo("0.0042");
    }

    @Test
    void checkGivesTheLikelyCostAndRefusesABudgetThatNoRequestFits() {
        String study = lab("http://127.0.0.1:1", "") + ARM + "prices: {lab/a: {input: 0, output: 10}}\n";

        project.quiz(4, study);
        assertThat(project.study("check", "study.yaml")
                        .exits(0)
                        .json()
                        .path("likelyUsd")
                        .stringValue())
                .isEqualTo("0.02");

        project.quiz(4, study + "bounds: {series: {usd: 0.01}}");
        assertThat(project.study("check", "study.yaml").exits(64).err()).contains("$0.04096", "room.output");
    }
}
