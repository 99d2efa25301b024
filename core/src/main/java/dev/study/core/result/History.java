package dev.study.core.result;

import dev.study.core.Attempt;
import dev.study.core.Evidence;
import dev.study.core.TrialId;
import dev.study.core.internal.custody.JournalReader;
import dev.study.core.internal.custody.Row;
import dev.study.core.meter.Admission;
import dev.study.core.meter.Settlement;
import dev.study.core.meter.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * All that a journal holds of one trial, finished or not.
 *
 * @param starts how often it was started
 * @param evidence that of its last start
 * @param calls the requests of each start, in order
 */
public record History(int starts, @Nullable Attempt attempt, List<Evidence> evidence, List<List<Call>> calls) {
    static History of(JournalReader journal, TrialId trial) {
        List<Map<Integer, Call>> starts = new ArrayList<>();
        List<Evidence> evidence = new ArrayList<>();
        Attempt attempt = null;
        for (Row row : journal.rows(trial)) {
            switch (row.type()) {
                case START -> {
                    starts.add(new TreeMap<>());
                    evidence.clear();
                }
                case ADMISSION ->
                    starts.get(row.start() - 1)
                            .put(row.ticket(), new Call(journal.content(row, Admission.class), null));
                case SETTLEMENT ->
                    starts.get(row.start() - 1)
                            .computeIfPresent(
                                    row.ticket(),
                                    (ticket, call) ->
                                            new Call(call.admission(), journal.content(row, Settlement.class)));
                case EVIDENCE -> evidence.add(journal.content(row, Evidence.class));
                case ATTEMPT -> attempt = journal.content(row, Attempt.class);
                case EXCHANGE, METADATA -> throw new IllegalStateException("exchanges are read apart");
            }
        }
        return new History(
                starts.size(),
                attempt,
                List.copyOf(evidence),
                starts.stream().map(start -> List.copyOf(start.values())).toList());
    }

    /**
     * The requests of every start, each once: a reply that a resumed trial was fed again is left out, and so is a copy
     * from another result that was cut off and made again.
     */
    public List<Call> distinctCalls() {
        return calls.stream()
                .skip(attempt != null && attempt.reused() != null ? starts - 1L : 0)
                .flatMap(List::stream)
                .filter(call -> call.admission().source() != Source.RESUME)
                .toList();
    }
}
