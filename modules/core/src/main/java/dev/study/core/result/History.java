package dev.study.core.result;

import dev.study.core.Attempt;
import dev.study.core.Evidence;
import dev.study.core.TrialId;
import dev.study.core.internal.storage.JournalReader;
import dev.study.core.internal.storage.JournalRow;
import dev.study.core.internal.storage.JournalRowType;
import dev.study.core.meter.Admission;
import dev.study.core.meter.Settlement;
import dev.study.core.meter.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * All that the journal holds about one trial, over all its starts, whether it has finished or not.
 *
 * @param starts how often it was started
 * @param evidence that of its last start
 * @param calls the requests of each start, in order
 * @param moments the requests and evidence rows of its last start, in the order they were written
 */
public record History(
        int starts, @Nullable Attempt attempt, List<Evidence> evidence, List<List<Call>> calls, List<Moment> moments) {
    /**
     * When a request was admitted, or an evidence row written.
     *
     * @param ticket the request's, or 0 for the next evidence row
     * @param at milliseconds by the clock of the journal's segment
     */
    public record Moment(int ticket, long at) {}

    /** One whose moments are not known. */
    public History(int starts, @Nullable Attempt attempt, List<Evidence> evidence, List<List<Call>> calls) {
        this(starts, attempt, evidence, calls, List.of());
    }

    static History of(JournalReader journal, TrialId trial, @Nullable Attempt attempt) {
        List<Map<Integer, Call>> starts = new ArrayList<>();
        for (int left = journal.starts(trial); left > 0; left--) {
            starts.add(new TreeMap<>());
        }
        List<Evidence> evidence = new ArrayList<>();
        List<Moment> moments = new ArrayList<>();
        for (JournalRow row : journal.rows(trial)) {
            if (row.start() == starts.size() && row.type() != JournalRowType.SETTLEMENT) {
                moments.add(new Moment(row.type() == JournalRowType.ADMISSION ? row.ticket() : 0, row.at()));
            }
            switch (row.type()) {
                case ADMISSION ->
                    starts.get(row.start() - 1)
                            .put(row.ticket(), new Call(journal.content(row, Admission.class), null));
                case SETTLEMENT ->
                    starts.get(row.start() - 1)
                            .computeIfPresent(
                                    row.ticket(),
                                    (ticket, call) ->
                                            new Call(call.admission(), journal.content(row, Settlement.class)));
                case EVIDENCE -> {
                    Evidence found = journal.content(row, Evidence.class);
                    if (row.start() == starts.size()) {
                        evidence.add(found);
                    }
                }
                case START, EXCHANGE, METADATA, ATTEMPT, LOOK ->
                    throw new IllegalStateException(row.type() + " is read apart");
            }
        }
        List<List<Call>> calls = new ArrayList<>(starts.size());
        for (Map<Integer, Call> start : starts) {
            calls.add(List.copyOf(start.values()));
        }
        return new History(starts.size(), attempt, List.copyOf(evidence), List.copyOf(calls), List.copyOf(moments));
    }

    /**
     * The requests of every start, each once: a reply that a resumed trial was fed again is left out, and so is a copy
     * from another result that was cut off and made again.
     */
    public List<Call> distinctCalls() {
        List<Call> distinct = new ArrayList<>();
        int first = attempt != null && attempt.reused() != null ? Math.max(0, starts - 1) : 0;
        for (int start = first; start < calls.size(); start++) {
            for (Call call : calls.get(start)) {
                if (call.admission().source() != Source.RESUME) {
                    distinct.add(call);
                }
            }
        }
        return List.copyOf(distinct);
    }
}
