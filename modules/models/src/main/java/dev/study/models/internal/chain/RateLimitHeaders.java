package dev.study.models.internal.chain;

import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the headers in which a provider says how much of its rate limit is left. */
final class RateLimitHeaders {
    /** A limit by the day is found out by asking, so that the provider's patience applies to it. */
    private static final long LONGEST_MILLIS = 60_000;

    private static final Pattern PART = Pattern.compile("(\\d{1,13}(?:\\.\\d{1,9})?)(ms|s|m|h|$)");
    private static final Map<String, Long> UNITS =
            Map.of("ms", 1L, "s", 1_000L, "", 1_000L, "m", 60_000L, "h", 3_600_000L);

    private RateLimitHeaders() {}

    /** Milliseconds until every limit that is used up has room again, or 0. */
    static long untilRoom(Map<String, String> headers, Instant now) {
        long longest = 0;
        for (Map.Entry<String, String> header : headers.entrySet()) {
            String name = header.getKey();
            if (header.getValue().strip().equals("0") && name.contains("ratelimit") && name.contains("remaining")) {
                long millis = millis(
                        headers.getOrDefault(name.replace("remaining", "reset"), "")
                                .strip(),
                        now);
                longest = millis <= LONGEST_MILLIS ? Math.max(longest, millis) : longest;
            }
        }
        return longest;
    }

    /** Anthropic gives a moment, and OpenAI a time such as {@code 1m30s}. */
    private static long millis(String reset, Instant now) {
        try {
            return Duration.between(now, OffsetDateTime.parse(reset)).toMillis();
        } catch (DateTimeParseException notAMoment) {
            double millis = 0;
            for (Matcher part = PART.matcher(reset); part.find(); ) {
                millis += Double.parseDouble(part.group(1)) * UNITS.getOrDefault(part.group(2), 0L);
            }
            return (long) Math.ceil(millis);
        }
    }
}
