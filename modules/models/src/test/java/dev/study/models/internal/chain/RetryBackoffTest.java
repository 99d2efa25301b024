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
        assertThat(Stream.of(1, 2, 3, 100)
                        .map(sends -> RetryBackoff.millis(Map.of("retry-after", "-1"), sends, NOW, 0)))
                .containsExactly(500L, 1000L, 2000L, 30_000L);
    }

    private static long asked(Map<String, String> headers) {
        return RetryBackoff.millis(headers, 1, NOW, 0.5);
    }
}
