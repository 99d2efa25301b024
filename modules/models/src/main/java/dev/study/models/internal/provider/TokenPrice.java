package dev.study.models.internal.provider;

import dev.study.models.chat.Reply;
import dev.study.spi.Node;
import java.math.BigDecimal;

/** A model's price, in US dollars for a million tokens of each kind. */
public record TokenPrice(BigDecimal input, BigDecimal output, BigDecimal cachedInput, BigDecimal cacheWrite) {
    static TokenPrice read(Node price) {
        price.only("input", "output", "cachedInput", "cacheWrite");
        BigDecimal input = price.required("input", "1.25").decimal().orElse(BigDecimal.ZERO);
        return new TokenPrice(
                input,
                price.required("output", "10").decimal().orElse(BigDecimal.ZERO),
                price.get("cachedInput").decimal().orElse(input),
                price.get("cacheWrite").decimal().orElse(input));
    }

    /** The most that so many tokens can cost, whichever way the prompt is billed. */
    public BigDecimal ceiling(long promptTokens, long outputTokens) {
        return dollars(
                times(input.max(cachedInput).max(cacheWrite), promptTokens).add(times(output, outputTokens)));
    }

    public BigDecimal of(Reply.Counts counts) {
        return dollars(times(input, counts.input() - counts.cachedInput() - counts.cacheWrite())
                .add(times(cachedInput, counts.cachedInput()))
                .add(times(cacheWrite, counts.cacheWrite()))
                .add(times(output, counts.output())));
    }

    private static BigDecimal times(BigDecimal price, long tokens) {
        return price.multiply(BigDecimal.valueOf(tokens));
    }

    private static BigDecimal dollars(BigDecimal millionths) {
        return millionths.movePointLeft(6);
    }
}
