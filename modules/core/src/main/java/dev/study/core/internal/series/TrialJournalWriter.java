package dev.study.core.internal.series;

import dev.study.core.Attempt;
import dev.study.core.Cause;
import dev.study.core.Evidence;
import dev.study.core.Exchange;
import dev.study.core.FailureException;
import dev.study.core.TrialId;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.storage.ExchangeWriter;
import dev.study.core.internal.storage.Journal;
import dev.study.core.internal.storage.JournalRowType;
import dev.study.core.meter.Admission;
import dev.study.core.meter.Settlement;
import dev.study.core.meter.Source;
import dev.study.core.meter.TrialMeter;
import dev.study.core.meter.Usage;
import java.util.BitSet;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import tools.jackson.databind.node.ObjectNode;

/**
 * Writes the rows of one start of a trial. A driver's thread may outlive its goal or its trial, so a row that comes too
 * late is dropped here, and a request that would go unrecorded is refused.
 */
final class TrialJournalWriter implements TrialMeter.Listener {
    private final Journal journal;
    private final ExchangeWriter exchanges;
    private final TrialId trial;
    private final int start;
    private final Runnable beforeSending;
    private final Map<Integer, Admission> unsettled = new TreeMap<>();
    private final BitSet settled = new BitSet();
    private volatile boolean ended;

    TrialJournalWriter(Journal journal, TrialId trial, int start, Runnable beforeSending) {
        this.beforeSending = beforeSending;
        this.journal = journal;
        this.exchanges = new ExchangeWriter(journal, trial, start);
        this.trial = trial;
        this.start = start;
    }

    void start(String arm, String scenario, String key, Map<String, ?> where) {
        ObjectNode row = Json.object().put("arm", arm).put("scenario", scenario).put("key", key);
        where.forEach((name, fact) -> row.set(name, Json.of(fact)));
        journal.append(trial, start, JournalRowType.START, 0, row);
    }

    @Override
    public void admitted(Admission admission) {
        long seq;
        synchronized (this) {
            if (ended || settled.get(admission.ticket())) {
                throw new FailureException(Cause.CRASH, "a request was made after its goal had ended");
            }
            unsettled.put(admission.ticket(), admission);
            seq = journal.append(trial, start, JournalRowType.ADMISSION, admission.ticket(), admission);
        }
        if (admission.source() == Source.LIVE || admission.source() == Source.CHECK) {
            journal.sync(seq);
            beforeSending.run();
        }
    }

    synchronized void exchange(Exchange exchange) {
        if (open(exchange.ticket())) {
            exchanges.append(exchange);
        }
    }

    @Override
    public synchronized void settled(Settlement settlement) {
        if (open(settlement.ticket())) {
            journal.append(trial, start, JournalRowType.SETTLEMENT, settlement.ticket(), settlement);
        }
        unsettled.remove(settlement.ticket());
        settled.set(settlement.ticket());
    }

    synchronized void metadata(Exchange exchange) {
        if (!ended) {
            journal.append(trial, start, JournalRowType.METADATA, 0, exchange);
        }
    }

    synchronized void evidence(Evidence evidence) {
        if (!ended) {
            journal.append(trial, start, JournalRowType.EVIDENCE, 0, evidence);
        }
    }

    /** A start that was cancelled ends without an attempt. */
    synchronized void end(Optional<Attempt> attempt) {
        // A driver's thread may be just about to settle. Its row would come too late, so the ceiling stands.
        unsettled.values().stream()
                .toList()
                .forEach(open -> settled(new Settlement(open.ticket(), Usage.UNKNOWN, open.ceiling(), null, 0)));
        ended = true;
        attempt.ifPresent(last -> journal.append(trial, start, JournalRowType.ATTEMPT, 0, last));
    }

    boolean ended() {
        return ended;
    }

    private boolean open(int ticket) {
        return !ended && unsettled.containsKey(ticket);
    }
}
