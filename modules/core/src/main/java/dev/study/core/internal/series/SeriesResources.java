package dev.study.core.internal.series;

import dev.study.core.Failure;
import dev.study.core.internal.storage.Journal;
import dev.study.core.meter.Meter;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * The meter, journal and byte quotas that a series shares with its trials.
 *
 * @param end stops the series from starting further trials
 * @param beforeSending runs when an admission is on the disk, and throws if its request may no longer be sent
 * @param outages absent where trials run for another process, which cannot be suspended from here
 */
public record SeriesResources(
        Meter meter,
        Journal journal,
        ByteQuota productBytes,
        ByteQuota evidenceBytes,
        Consumer<Failure> end,
        Runnable beforeSending,
        Optional<OutageWatch> outages) {
    public SeriesResources(
            Meter meter,
            Journal journal,
            ByteQuota productBytes,
            ByteQuota evidenceBytes,
            Consumer<Failure> end,
            Runnable beforeSending) {
        this(meter, journal, productBytes, evidenceBytes, end, beforeSending, Optional.empty());
    }
}
