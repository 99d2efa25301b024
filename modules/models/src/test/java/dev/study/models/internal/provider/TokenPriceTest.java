package dev.study.models.internal.provider;

import static org.assertj.core.api.Assertions.assertThat;

import dev.study.core.internal.io.Json;
import dev.study.models.chat.Reply;
import dev.study.models.internal.wire.Billing;
import java.math.BigDecimal;
import java.util.List;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class TokenPriceTest {
    private static final List<String> PROVIDERS = List.of(
            "openai",
            "anthropic",
            "gemini",
            "azure",
            "openrouter",
            "groq",
            "deepseek",
            "mistral",
            "xai",
            "together",
            "bedrock");
    private static final List<String> TIERS =
            List.of("auto", "default", "flex", "priority", "fast", "ultrafast", "unheard-of");

    private static JsonNode json(String singleQuoted) {
        return Json.parse(singleQuoted.replace('\'', '"'));
    }

    private static TokenPrice price(String... rates) {
        return new TokenPrice(
                List.of(rates).stream()
                        .map(row -> row.split(" "))
                        .map(row -> new TokenPrice.Rates(
                                row[0].replace("standard", ""),
                                Long.parseLong(row[1]),
                                new BigDecimal(row[2]),
                                new BigDecimal(row[3]),
                                BigDecimal.ZERO,
                                new BigDecimal(row[4]),
                                new BigDecimal(row[5])))
                        .toList(),
                new BigDecimal("0.01"),
                new BigDecimal("1.5"));
    }

    @Test
    void noTierOrCacheRateMakesAChargePassItsReservation() {
        var random = new Random(18);
        for (String provider : PROVIDERS) {
            assertThat(ModelCatalog.of(provider)).as(provider).isNotEmpty();
            new TreeMap<>(ModelCatalog.of(provider)).forEach((model, entry) -> {
                for (int i = 0; i < 40; i++) {
                    String tier = TIERS.get(random.nextInt(TIERS.size()));
                    Billing asked = Billing.asked(json(
                            "{'service_tier':'%s','inference_geo':'%s','tools':[{'type':'web_search','max_uses':3}]}"
                                    .formatted(tier, random.nextBoolean() ? "us" : "global")));
                    long promptBound = random.nextInt(random.nextBoolean() ? 2_000 : 1_000_000);
                    long cap = random.nextInt(100_000);
                    long input = random.nextBoolean() ? promptBound : random.nextLong(promptBound + 1);
                    long written = random.nextBoolean() ? input : random.nextLong(input + 1);
                    var counts = new Reply.Counts(
                            input, random.nextBoolean() ? cap : 0, random.nextLong(input - written + 1), written);
                    JsonNode end = json(("{'service_tier':'%s','usage':{'server_tool_use':{'web_search_requests':%d},"
                                    + "'cache_creation':{'ephemeral_1h_input_tokens':%d}}}")
                            .formatted(
                                    TIERS.get(random.nextInt(TIERS.size())),
                                    random.nextInt(4),
                                    random.nextLong(2 * written + 1)));
                    TokenPrice price = entry.price().within(asked);

                    assertThat(price.charge(counts, asked.served(end)).usd())
                            .as("%s/%s %s %s", provider, model, counts, end)
                            .isBetween(
                                    BigDecimal.ZERO,
                                    price.ceiling(promptBound, cap).add(price.ofSearches(asked.searches())));
                }
            });
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            {}                              | {}                                                            | 1000 | 0   | 0.002
            {}                              | {}                                                            | 1001 | 0   | 0.010005
            {}                              | {'service_tier':'priority'}                                   | 1000 | 0   | 0.004
            {'service_tier':'priority'}     | {}                                                            | 1000 | 0   | 0.004
            {'service_tier':'priority'}     | {'service_tier':'default'}                                    | 1000 | 0   | 0.002
            {'speed':'fast'}                | {'usage':{'service_tier':'standard'}}                         | 1000 | 0   | 0.012
            {'speed':'fast'}                | {'usage':{'speed':'standard'}}                                | 1000 | 0   | 0.002
            {'inference_geo':'us'}          | {}                                                            | 1000 | 0   | 0.003
            {}                              | {}                                                            | 1000 | 400 | 0.0021
            {'cache_control':{'ttl':'1h'}}  | {}                                                            | 1000 | 400 | 0.0024
            {'cache_control':{'ttl':'1h'}}  | {'usage':{'cache_creation':{'ephemeral_1h_input_tokens':200}}} | 1000 | 400 | 0.00225
            {}                              | {'output':[{'type':'web_search_call'}]}                       | 1000 | 0   | 0.012
            """)
    void aCallIsChargedAtTheRatesThatServedIt(String request, String end, long input, long written, String usd) {
        Billing asked = Billing.asked(json(request));
        TokenPrice price = price(
                "standard 0 1 10 1.25 2", "standard 1000 5 50 6.25 10", "priority 0 2 20 2.5 4", "fast 0 6 60 7.5 12");

        assertThat(price.within(asked)
                        .charge(new Reply.Counts(input, 100, 0, written), asked.served(json(end)))
                        .usd())
                .isEqualByComparingTo(usd);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            {'cost':0.5,'cost_details':{'upstream_inference_cost':2}}                | 0.5
            {'cost':0.5,'is_byok':true,'cost_details':{'upstream_inference_cost':2}} | 2.5
            {'cost_in_usd_ticks':2500000000}                                         | 0.25
            {'cost':-1}                                                              |
            {'cost':'free'}                                                          |
            """)
    void aProvidersOwnCostIsRead(String usage, BigDecimal usd) {
        BigDecimal read = Billing.asked(json("{}"))
                .served(json("{'usage':" + usage + "}"))
                .reportedUsd();

        assertThat(read == null ? null : read.stripTrailingZeros()).isEqualTo(usd);
    }

    @Test
    void theCatalogueHasTheFeesThatOnlyOneSourceLists() {
        assertThat(ModelCatalog.find("anthropic", "claude-haiku-4-5")
                        .orElseThrow()
                        .price()
                        .search())
                .isPositive();
        assertThat(ModelCatalog.find("gemini", "gemini-3.5-flash")
                        .orElseThrow()
                        .price()
                        .rates())
                .extracting(TokenPrice.Rates::tier)
                .contains("priority");
    }

    @Test
    void aModelIsFoundOnlyByItsExactName() {
        assertThat(ModelCatalog.find("openai", "text-embedding-3-small")).isPresent();
        assertThat(ModelCatalog.find("openai", "o3-pro").orElseThrow().responsesOnly())
                .isTrue();
        assertThat(ModelCatalog.find("openai", "gpt-4o-mini-turbo")).isEmpty();
        assertThat(ModelCatalog.find("ollama", "gpt-4o-mini")).isEmpty();
    }
}
