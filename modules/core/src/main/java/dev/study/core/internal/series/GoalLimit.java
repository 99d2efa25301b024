package dev.study.core.internal.series;

import dev.study.core.Cause;
import dev.study.core.Failure;
import dev.study.core.Role;
import dev.study.core.Stop;
import java.util.Locale;
import java.util.Optional;

/** A driver's own deadline for one goal, which began at {@code from} on the trial's clock. */
record GoalLimit(long from, long millis, String source) {
    Optional<Failure> passedAt(long now) {
        return now - from < millis
                ? Optional.empty()
                : Optional.of(new Failure(
                        Cause.DEADLINE,
                        Role.AGENT,
                        String.format(Locale.ROOT, "the goal ran past its %,d ms (%s)", millis, source),
                        Stop.of("scope", "Goal duration", millis, now - from)));
    }
}
