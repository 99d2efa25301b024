package dev.study.report;

import static java.util.Objects.requireNonNullElse;

import dev.study.core.meter.Settlement;
import dev.study.core.meter.Usage;
import dev.study.core.result.Call;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** How long some calls took, by our clock and by the provider's. */
final class CallTimings {
    private final TokenRate reading = new TokenRate();
    private final TokenRate writing = new TokenRate();
    private double[] millis = new double[16];
    private int settled;
    private @Nullable Double loadMillis;

    void add(Call call) {
        Settlement settlement = call.settlement();
        // An imported call may not have been timed.
        if (settlement == null || settlement.duration() < 0 || call.refused()) {
            return;
        }
        if (settled == millis.length) {
            millis = Arrays.copyOf(millis, 2 * settled);
        }
        millis[settled++] = settlement.duration();
        Usage.ModelCall model = settlement.usage().call();
        if (model != null) {
            // Ollama times only the part of a prompt that was not in its cache.
            Long input = model.input();
            reading.add(
                    input == null ? null : Long.valueOf(input - requireNonNullElse(model.cachedInput(), 0L)),
                    model.timing().get("prompt_eval_duration"));
            writing.add(model.output(), model.timing().get("eval_duration"));
            Long loading = model.timing().get("load_duration");
            if (loading != null) {
                loadMillis = requireNonNullElse(loadMillis, 0.0) + loading / 1e6;
            }
        }
    }

    Consumption.@Nullable Latency latency() {
        if (settled == 0) {
            return null;
        }
        Arrays.sort(millis, 0, settled);
        return new Consumption.Latency(percentile(50), percentile(90), percentile(95), percentile(99), percentile(100));
    }

    private double percentile(long percent) {
        return millis[(int) ((percent * settled + 99) / 100) - 1];
    }

    Consumption.@Nullable Speed speed() {
        if (reading.perSecond() == null && writing.perSecond() == null && loadMillis == null) {
            return null;
        }
        return new Consumption.Speed(reading.perSecond(), writing.perSecond(), loadMillis);
    }

    /** Tokens over time, from the calls that reported both. */
    private static final class TokenRate {
        private double tokens;
        private double nanos;

        void add(@Nullable Long count, @Nullable Long duration) {
            if (count != null && duration != null && duration > 0) {
                tokens += count;
                nanos += duration;
            }
        }

        @Nullable
        Double perSecond() {
            return nanos == 0 ? null : tokens * 1e9 / nanos;
        }
    }
}
