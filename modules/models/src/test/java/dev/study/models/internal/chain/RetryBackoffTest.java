package dev.study.models.internal.chain;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RetryBackoffTest {
    private static final Instant NOW = Instant.parse("2026-01-01T00:00:00Z");

    @Test
    void theProvidersOwnWaitIsHonouredInEachOfItsForms() {
        assertThat(asked(Map.of("retry-after", "2"))).isEqualTo(2000);
        assertThat(asked(Map.of("retry-after", "0.25"))).isEqualTo(250);
        assertThat(asked(Map.of("retry-after", "2", "retry-after-ms", "30"))).isEqualTo(30);
        assertThat(asked(Map.of("retry-after", "Thu, 01 Jan 2026 00:00:07 GMT")))
                .isEqualTo(7000);
        assertThat(asked(Map.of("retry-after", "Wed, 31 Dec 2025 00:00:00 GMT")))
                .isZero();
    }

    @Test
    void otherwiseTheWaitDoublesUpToHalfAMinute() {
        assertThat(Stream.of(1, 2, 3, 100).map(sends -> RetryBackoff.millis(sends, 0)))
                .containsExactly(500L, 1000L, 2000L, 30_000L);
    }

    @Test
    void aRateLimitThatIsUsedUpIsWaitedForUntilItResets() {
        assertThat(Stream.of(
                                Map.of("x-ratelimit-remaining-requests", "0", "x-ratelimit-reset-requests", "0m1.5s"),
                                Map.of("x-ratelimit-remaining-tokens", "0", "x-ratelimit-reset-tokens", "20ms"),
                                Map.of(
                                        "anthropic-ratelimit-requests-remaining",
                                        "0",
                                        "anthropic-ratelimit-requests-reset",
                                        "2026-01-01T00:00:07Z"),
                                Map.of("x-ratelimit-remaining-requests", "9", "x-ratelimit-reset-requests", "1s"),
                                Map.of("x-ratelimit-remaining-requests", "0", "x-ratelimit-reset-requests", "5h"))
                        .map(headers -> RateLimitHeaders.untilRoom(headers, NOW)))
                .containsExactly(1500L, 20L, 7000L, 0L, 0L);
    }

    private static long asked(Map<String, String> headers) {
        return RetryBackoff.asked(headers, NOW).orElseThrow().toMillis();
    }
}
