package dev.study.core.result;

import dev.study.core.meter.Admission;
import dev.study.core.meter.Amount;
import dev.study.core.meter.Settlement;
import dev.study.core.meter.Usage;
import org.jspecify.annotations.Nullable;

/** An admitted request. Without a settlement it was cut off by a crash, and stands charged at its ceiling. */
public record Call(Admission admission, @Nullable Settlement settlement) {
    public Usage usage() {
        return settlement == null ? Usage.UNKNOWN : settlement.usage();
    }

    public Amount charged() {
        return admission.charge(usage());
    }
}
