package dev.study.core.internal.series;

import dev.study.core.Exchange;
import dev.study.core.Failure;
import dev.study.core.Role;
import dev.study.core.internal.plan.RecordLimits;
import dev.study.core.meter.Ask;
import dev.study.core.meter.TrialMeter;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;

/** Counts one trial's calls and bytes against the limits of a recording. A simulated user's are not counted. */
final class TrialRecordingLimiter {
    private final RecordLimits limits;
    private final TrialMeter meter;
    private final AtomicLong bytes = new AtomicLong();
    private final AtomicLong calls = new AtomicLong();

    TrialRecordingLimiter(RecordLimits limits, TrialMeter meter) {
        this.limits = limits;
        this.meter = meter;
    }

    /** Counts a call that is about to be made, and says why it could not be recorded. */
    Optional<Failure> take(Ask ask) {
        // Study estimates the ceilings of just those requests that it sends and records itself.
        return ask.estimated() && ask.role() != Role.TOOL && ask.role() != Role.USER
                ? refusal("calls", calls.incrementAndGet(), ask.role())
                : Optional.empty();
    }

    /** Counts an exchange, and says why it cannot be recorded. */
    Optional<Failure> take(Exchange exchange) {
        if (exchange.role() == Role.USER) {
            return Optional.empty();
        }
        long used = limits.bytes() == Long.MAX_VALUE
                ? 0
                : bytes.addAndGet(exchange.request().size() + exchange.reply().size());
        return refusal("bytes", used, exchange.role());
    }

    private Optional<Failure> refusal(String limit, long used, Role role) {
        return limits.refusal(limit, used, role).or(() -> limits.refusal("duration", meter.duration(), role));
    }
}
