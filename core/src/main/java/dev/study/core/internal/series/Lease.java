package dev.study.core.internal.series;

import dev.study.core.Failure;
import dev.study.core.internal.custody.Journal;
import dev.study.core.meter.Meter;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/**
 * What a trial is lent by its series.
 *
 * @param productBytes the series' count of product bytes
 * @param evidenceBytes the series' count of evidence bytes
 * @param end stops the series from starting further trials
 */
record Lease(Meter meter, Journal journal, AtomicLong productBytes, AtomicLong evidenceBytes, Consumer<Failure> end) {}
