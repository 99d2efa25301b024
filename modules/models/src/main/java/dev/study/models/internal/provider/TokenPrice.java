package dev.study.models.internal.provider;

import dev.study.models.chat.Reply;
import dev.study.models.internal.wire.Billing;
import dev.study.spi.Node;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A model's prices, in US dollars.
 *
 * @param rates the first is for the standard tier and the shortest prompts
 * @param search for one web search
 * @param regional the factor on every rate for a call that is held to one region
 */
public record TokenPrice(List<Rates> rates, BigDecimal search, BigDecimal regional) {
    /** The tier to which an account's settings can move a request that names none. */
    private static final String PRIORITY = "priority";

    /** Dollars for a million tokens of each kind, in one service tier, when the prompt has more than {@code above}. */
    public record Rates(
            String tier,
            long above,
            BigDecimal input,
            BigDecimal output,
            BigDecimal cachedInput,
            BigDecimal cacheWrite,
            BigDecimal cacheWriteLong) {
        private BigDecimal most(long promptTokens, long outputTokens) {
            return times(input.max(cachedInput).max(cacheWrite).max(cacheWriteLong), promptTokens)
                    .add(times(output, outputTokens));
        }

        private BigDecimal of(Reply.Counts counts, long longCacheWrites) {
            long keptLong = Math.min(longCacheWrites, counts.cacheWrite());
            return times(input, counts.input() - counts.knownCached() - counts.cacheWrite())
                    .add(times(cachedInput, counts.knownCached()))
                    .add(times(cacheWrite, counts.cacheWrite() - keptLong))
                    .add(times(cacheWriteLong, keptLong))
                    .add(times(output, counts.output()));
        }
    }

    /** What a call cost, and the prices that gave that sum. */
    public record Charge(BigDecimal usd, Map<String, String> prices) {}

    /** One rate for every tier and size. */
    public TokenPrice(BigDecimal input, BigDecimal output, BigDecimal cachedInput, BigDecimal cacheWrite) {
        this(
                List.of(new Rates(Billing.STANDARD, 0, input, output, cachedInput, cacheWrite, cacheWrite)),
                BigDecimal.ZERO,
                BigDecimal.ONE);
    }

    static TokenPrice read(Node price) {
        price.only("input", "output", "cachedInput", "cacheWrite", "search");
        BigDecimal input = price.required("input", "1.25").decimal().orElse(BigDecimal.ZERO);
        var flat = new TokenPrice(
                input,
                price.required("output", "10").decimal().orElse(BigDecimal.ZERO),
                price.get("cachedInput").decimal().orElse(input),
                price.get("cacheWrite").decimal().orElse(input));
        return new TokenPrice(flat.rates, price.get("search").decimal().orElse(BigDecimal.ZERO), BigDecimal.ONE);
    }

    /** The prices that can apply to a request: its own tier's, and the standard ones to which a provider falls back. */
    public TokenPrice within(Billing asked) {
        String tier = asked.tier().equals(Billing.AUTO) ? PRIORITY : asked.tier();
        boolean any = !asked.tier().equals(Billing.AUTO) && !lists(tier);
        return new TokenPrice(
                rates.stream()
                        .filter(rate ->
                                any || rate.tier().isEmpty() || rate.tier().equals(tier))
                        .toList(),
                search,
                asked.regional() ? regional : BigDecimal.ONE);
    }

    /** The most that so many tokens can cost, at any of these rates that a prompt of at most that size can meet. */
    public BigDecimal ceiling(long promptTokens, long outputTokens) {
        return dollars(rates.stream()
                .filter(rate -> rate.above() == 0 || promptTokens > rate.above())
                .map(rate -> rate.most(promptTokens, outputTokens))
                .reduce(BigDecimal.ZERO, BigDecimal::max));
    }

    public BigDecimal ofSearches(long searches) {
        return searches == 0 ? BigDecimal.ZERO : times(search, searches);
    }

    /** A tier that is not listed is charged as the dearest that is, unless it is one that only ever costs less. */
    public Charge charge(Reply.Counts counts, Billing served) {
        String tier = served.tier();
        Stream<String> tiers = lists(tier)
                ? Stream.of(tier)
                : List.of(Billing.AUTO, "flex").contains(tier)
                        ? Stream.of(Billing.STANDARD)
                        : rates.stream().map(Rates::tier);
        Function<Rates, BigDecimal> cost = rate -> rate.of(counts, served.longCacheWrites());
        Rates used = tiers.map(name -> at(name, counts.input()))
                .max(Comparator.comparing(cost))
                .orElseThrow();
        return new Charge(dollars(cost.apply(used)).add(ofSearches(served.searches())), describe(used, counts, served));
    }

    private Map<String, String> describe(Rates used, Reply.Counts counts, Billing served) {
        Map<String, String> prices = new LinkedHashMap<>();
        prices.put("input", shown(used.input()));
        prices.put("output", shown(used.output()));
        if (counts.knownCached() > 0) {
            prices.put("cachedInput", shown(used.cachedInput()));
        }
        if (counts.cacheWrite() > 0) {
            prices.put("cacheWrite", shown(used.cacheWrite()));
            prices.put("cacheWriteLong", shown(used.cacheWriteLong()));
        }
        if (served.searches() > 0) {
            prices.put("search", search.toPlainString());
        }
        return prices;
    }

    private String shown(BigDecimal rate) {
        return rate.multiply(regional).stripTrailingZeros().toPlainString();
    }

    private boolean lists(String tier) {
        return rates.stream().anyMatch(rate -> rate.tier().equals(tier));
    }

    private Rates at(String tier, long promptTokens) {
        return rates.stream()
                .filter(rate -> rate.tier().equals(tier) && (rate.above() == 0 || promptTokens > rate.above()))
                .max(Comparator.comparingLong(Rates::above))
                .orElseThrow();
    }

    private static BigDecimal times(BigDecimal price, long tokens) {
        return price.multiply(BigDecimal.valueOf(tokens));
    }

    private BigDecimal dollars(BigDecimal millionths) {
        return millionths.multiply(regional).movePointLeft(6);
    }
}
