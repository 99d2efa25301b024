package dev.study.core.result;

import dev.study.core.Cause;
import dev.study.core.Failure;
import dev.study.core.Role;
import dev.study.core.meter.Admission;
import dev.study.core.meter.Amount;
import dev.study.core.meter.Settlement;
import dev.study.core.meter.Usage;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An admitted request. Without a settlement it was cut off by a crash, and stands charged at its ceiling. */
public record Call(Admission admission, @Nullable Settlement settlement) {
    public Usage usage() {
        return settlement == null ? Usage.UNKNOWN : settlement.usage();
    }

    public Amount charged() {
        return refused() ? Amount.ZERO : admission.charge(usage());
    }

    /** Whether the provider turned it away for now, so that it counts against no limit. */
    public boolean refused() {
        return settlement != null
                && settlement.failure() != null
                && settlement.charged().calls() == 0;
    }

    /** The model, as {@code provider/name}, if one ran and gave a whole reply. */
    public Optional<String> answeredBy() {
        return settlement != null && settlement.failure() == null && admission.role() != Role.METADATA
                ? Optional.ofNullable(usage().call()).map(Usage.ModelCall::model)
                : Optional.empty();
    }

    /** Whether it was a model call that the provider or the network failed, and that was charged. */
    boolean lostByProvider() {
        Failure failure = settlement == null ? null : settlement.failure();
        return !refused() && usage().call() != null && failure != null && failure.cause() == Cause.INFRASTRUCTURE;
    }
}
