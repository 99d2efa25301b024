package dev.study.models.internal.chain;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.study.core.Exchange;
import java.time.Duration;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** How long to wait before a request is sent again. */
public final class RetryBackoff {
    private static final long FIRST_MILLIS = 500;
    private static final long LONGEST_MILLIS = 30_000;
    private static final Pattern NUMBER = Pattern.compile("\\d{1,12}(\\.\\d{1,9})?");
    private static final Pattern RETRY_DELAY = Pattern.compile("\"retryDelay\"\\s*:\\s*\"([\\d.]+)s\"");

    private RetryBackoff() {}

    /** A time that doubles with each send. {@code jitter} is from 0 to 1. */
    static long millis(int sends, double jitter) {
        return (long) (Math.min(FIRST_MILLIS << Math.min(sends - 1, 16), LONGEST_MILLIS) * (1 - jitter / 4));
    }

    /** The wait that a failed exchange asks for, in its headers or, as Gemini does, in its error's body. */
    static Optional<Duration> asked(Exchange exchange, Instant now) {
        return asked(exchange.headers(), now).or(() -> {
            Matcher delay = RETRY_DELAY.matcher(new String(exchange.reply().bytes(), UTF_8));
            return delay.find() ? asked(Map.of("retry-after", delay.group(1)), now) : Optional.empty();
        });
    }

    /** The wait that a reply's headers ask for, if they do. */
    public static Optional<Duration> asked(Map<String, String> headers, Instant now) {
        String millis = headers.getOrDefault("retry-after-ms", "").strip();
        String after = headers.getOrDefault("retry-after", "").strip();
        if (NUMBER.matcher(millis).matches()) {
            return Optional.of(Duration.ofMillis((long) Math.ceil(Double.parseDouble(millis))));
        }
        if (NUMBER.matcher(after).matches()) {
            return Optional.of(Duration.ofMillis((long) Math.ceil(Double.parseDouble(after) * 1000)));
        }
        try {
            Duration until = Duration.between(now, ZonedDateTime.parse(after, DateTimeFormatter.RFC_1123_DATE_TIME));
            return Optional.of(until.isNegative() ? Duration.ZERO : until);
        } catch (DateTimeParseException notADate) {
            return Optional.empty();
        }
    }
}
