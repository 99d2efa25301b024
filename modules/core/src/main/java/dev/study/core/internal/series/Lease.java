package dev.study.core.internal.series;

import dev.study.core.Failure;
import dev.study.core.internal.custody.Journal;
import dev.study.core.meter.Meter;
import java.util.function.Consumer;

/**
 * What a trial is lent by its series.
 *
 * @param end stops the series from starting further trials
 * @param beforeSending runs when an admission is on the disk, and throws if its request may no longer be sent
 */
public record Lease(
        Meter meter,
        Journal journal,
        Stock productBytes,
        Stock evidenceBytes,
        Consumer<Failure> end,
        Runnable beforeSending) {}
