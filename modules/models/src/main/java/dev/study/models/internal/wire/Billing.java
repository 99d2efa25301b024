package dev.study.models.internal.wire;

import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * What decides a call's price besides its token counts. Routers pass one vendor's fields over another's wire, so these
 * are read alike on every wire.
 *
 * @param tier the service tier, {@link #STANDARD} or {@link #AUTO}
 * @param regional the call is held to one region, which costs more
 * @param longCacheWrites at most so many of the tokens written to a cache are kept there for longer than usual
 * @param searches the web searches that the provider runs
 * @param reportedUsd what the provider says that it charged
 */
public record Billing(
        String tier,
        boolean regional,
        long longCacheWrites,
        long searches,
        @Nullable BigDecimal reportedUsd) {
    public static final String STANDARD = "";

    /** The request leaves the tier to the account's settings. */
    public static final String AUTO = "auto";

    /** The searches that are reserved for a tool that sets no limit of its own. */
    private static final long USUAL_MOST_SEARCHES = 20;

    private static final Set<String> NAMES_OF_STANDARD = Set.of("default", "standard", "standard_only", "on_demand");
    private static final List<String> TIER_FIELDS = List.of("speed", "service_tier", "serviceTier");
    private static final Set<String> SHORT_LIVES = Set.of("5m", "30m", "in_memory", "in-memory");

    /** The most that a request allows. */
    public static Billing asked(JsonNode body) {
        String region = WireJson.text(body.path("inference_geo"));
        boolean keptLong = keptLong(body.findValues("ttl")) || keptLong(body.findValues("prompt_cache_retention"));
        return new Billing(
                tier(AUTO, List.of(body)),
                !region.isEmpty() && !region.equals("global"),
                keptLong ? Long.MAX_VALUE : 0,
                mostSearches(body),
                null);
    }

    private static boolean keptLong(List<JsonNode> lives) {
        return !lives.isEmpty()
                && lives.stream().anyMatch(life -> life.isString() && !SHORT_LIVES.contains(life.stringValue()));
    }

    private static long mostSearches(JsonNode body) {
        long calls = WireJson.count(body.path("max_tool_calls"));
        long byTools = !body.has("tools")
                ? 0
                : body.path("tools")
                        .valueStream()
                        .filter(tool -> WireJson.text(tool.path("type")).startsWith("web_search")
                                || tool.has("googleSearch")
                                || tool.has("google_search"))
                        .mapToLong(tool -> WireJson.count(tool.path("max_uses")))
                        .map(uses -> uses > 0 ? uses : calls > 0 ? calls : USUAL_MOST_SEARCHES)
                        .sum();
        return byTools + (body.hasNonNull("web_search_options") ? 1 : 0);
    }

    /** What a reply says was served. Where it is silent, what was asked stands. {@code end} is its last event. */
    public Billing served(JsonNode end) {
        JsonNode usage = end.has("usageMetadata") ? end.path("usageMetadata") : end.path("usage");
        long keptLong = WireJson.count(usage.path("cache_creation").path("ephemeral_1h_input_tokens"));
        return new Billing(
                tier(tier, List.of(usage, end)),
                regional,
                keptLong >= 0 ? keptLong : longCacheWrites,
                searchesIn(end, usage),
                reported(usage));
    }

    private long searchesIn(JsonNode end, JsonNode usage) {
        if (end.has("choices") && searches == 1) {
            return 1; // A chat completion does not report its one search.
        }
        return Math.max(0, WireJson.count(usage.path("server_tool_use").path("web_search_requests")))
                + end.path("candidates")
                        .path(0)
                        .path("groundingMetadata")
                        .path("webSearchQueries")
                        .size()
                + end.path("output")
                        .valueStream()
                        .filter(item -> WireJson.text(item.path("type")).equals("web_search_call"))
                        .count();
    }

    /** Anthropic names a speed apart from its tier, so a tier that is not the standard one is looked for first. */
    private static String tier(String otherwise, List<JsonNode> holders) {
        boolean named = false;
        for (JsonNode holder : holders) {
            for (String field : TIER_FIELDS) {
                String name = WireJson.text(holder.path(field)).toLowerCase(Locale.ROOT);
                if (NAMES_OF_STANDARD.contains(name)) {
                    named = true;
                } else if (!name.isEmpty() && !name.equals(AUTO)) {
                    return name;
                }
            }
        }
        boolean speedUnsaid = otherwise.equals("fast")
                && holders.stream().noneMatch(holder -> holder.has("speed") || holder.has("object"));
        return named && !speedUnsaid ? STANDARD : otherwise;
    }

    private static @Nullable BigDecimal reported(JsonNode usage) {
        BigDecimal ticks = amount(usage.path("cost_in_usd_ticks")); // xAI
        BigDecimal cost = amount(usage.path("cost")); // OpenRouter
        BigDecimal upstream = amount(usage.path("cost_details").path("upstream_inference_cost"));
        if (cost == null) {
            return ticks == null ? null : ticks.movePointLeft(10);
        }
        // With a key of the user's own, the router's cost is only its fee.
        return upstream != null && usage.path("is_byok").booleanValue(false) ? cost.add(upstream) : cost;
    }

    /** By way of a double, so that a huge exponent cannot make a sum of endless digits. */
    private static @Nullable BigDecimal amount(JsonNode value) {
        double amount = value.isNumber() ? value.doubleValue(-1) : -1;
        return amount >= 0 && amount < 1e15 ? BigDecimal.valueOf(amount) : null;
    }
}
