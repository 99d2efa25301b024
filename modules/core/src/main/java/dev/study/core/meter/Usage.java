package dev.study.core.meter;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonInclude;
import java.math.BigDecimal;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What one request really used. Null is unknown, and is charged at the ceiling. */
public record Usage(
        @Nullable Long tokens,
        @Nullable Long bytes,

        @JsonFormat(shape = JsonFormat.Shape.STRING) @Nullable
        BigDecimal usd,

        @Nullable ModelCall call) {
    public static final Usage UNKNOWN = new Usage(null, null, null, null);

    /**
     * The details of a model call.
     *
     * @param input every prompt token, cached ones included, counted once
     * @param cachedInput null when the provider did not report it
     * @param capped the reply was cut at the output cap
     * @param cappedBy the setting that gave that cap, such as {@code room.output} or the request's {@code max_tokens}
     * @param timing the provider's own timings in nanoseconds, by its names for them
     * @param excess the tokens by which the provider's count passed the bound from the request alone, if it did
     * @param prices the rates at which it was charged, or the cost that its provider {@code reported}
     */
    public record ModelCall(
            String model,
            @Nullable Long input,
            @Nullable Long output,
            @Nullable Long cachedInput,
            long cacheWrite,
            boolean capped,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            String cappedBy,

            Map<String, Long> timing,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            Long excess,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            Map<String, String> prices) {
        /** A call with no prices. */
        public ModelCall(
                String model,
                @Nullable Long input,
                @Nullable Long output,
                @Nullable Long cachedInput,
                long cacheWrite,
                boolean capped,
                @Nullable String cappedBy,
                Map<String, Long> timing,
                @Nullable Long excess) {
            this(model, input, output, cachedInput, cacheWrite, capped, cappedBy, timing, excess, null);
        }
    }

    public Usage {
        if ((tokens != null && tokens < 0) || (bytes != null && bytes < 0) || (usd != null && usd.signum() < 0)) {
            throw new IllegalArgumentException("usage cannot be negative");
        }
    }

    public static Usage of(long tokens, long bytes) {
        return new Usage(tokens, bytes, null, null);
    }
}
