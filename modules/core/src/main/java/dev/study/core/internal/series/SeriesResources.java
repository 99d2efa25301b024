package dev.study.core.internal.series;

import dev.study.core.Failure;
import dev.study.core.internal.storage.Journal;
import dev.study.core.meter.Meter;
import java.util.function.Consumer;

/**
 * The meter, journal and byte quotas that a series shares with its trials.
 *
 * @param end stops the series from starting further trials
 * @param beforeSending runs when an admission is on the disk, and throws if its request may no longer be sent
 */
public record SeriesResources(
        Meter meter,
        Journal journal,
        ByteQuota productBytes,
        ByteQuota evidenceBytes,
        Consumer<Failure> end,
        Runnable beforeSending,
        OutageWatch outages) {}
