package dev.study.cluster.internal;

import dev.study.core.Attempt;
import dev.study.core.Evidence;
import dev.study.core.Exchange;
import dev.study.core.KeptFile;
import dev.study.core.StudyException;
import dev.study.core.TrialId;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.SecretRedactor;
import dev.study.core.internal.series.SeriesTotals;
import dev.study.core.internal.storage.ExchangeReader;
import dev.study.core.internal.storage.Journal;
import dev.study.core.internal.storage.JournalRow;
import dev.study.core.internal.storage.JournalRowType;
import dev.study.core.internal.storage.JournalSegmentReader;
import dev.study.core.internal.storage.ResultFolder;
import dev.study.core.internal.storage.StoredExchange;
import dev.study.core.meter.Admission;
import dev.study.core.meter.Settlement;
import dev.study.core.result.Call;
import dev.study.core.result.History;
import dev.study.spi.internal.Text;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;

/**
 * Merges the journal rows that workers wrote into the result's journal, with a segment for each worker. Only this copy
 * makes a row part of the result, so nothing that a worker writes later can be.
 */
final class JournalMerger implements Closeable {
    /** One start of a trial, as a batch holds it. */
    record MergedStart(TrialId trial, History history, List<Exchange> paidFor) {}

    private static final class TargetSegment {
        final Journal journal;
        final int number;
        long at;

        TargetSegment(Journal journal, int number) {
            this.journal = journal;
            this.number = number;
        }
    }

    private final ResultFolder result;
    private final Map<String, TargetSegment> targets = new HashMap<>();

    /** A reader takes the segments in turn, so a trial's next start may not lie in an earlier one than its last. */
    private final Map<TrialId, Integer> cutOffIn = new HashMap<>();

    private int opened;
    private long accounted;

    JournalMerger(ResultFolder result) {
        this.result = result;
    }

    /**
     * The rows are on the disk when it returns.
     *
     * @param elapsed the milliseconds of this run. Workers overlap, so each millisecond is put down to one segment only
     * @param present given a start's first row, how many of its rows the result has already
     */
    void merge(
            BatchFolder batch,
            String worker,
            long elapsed,
            ToLongFunction<JournalRow> present,
            Consumer<MergedStart> taken)
            throws IOException {
        Path segment = batch.rows().segment(1);
        if (!Files.exists(segment) || Files.size(segment) == 0) {
            return;
        }
        List<TrialId> trials = batch.trials();
        TargetSegment target = targetSegment(worker, trials);
        var copy = new RowCopier(batch, trials, target, target.at + elapsed - accounted, present, taken);
        try {
            JournalSegmentReader.read(segment, copy);
            copy.endStart();
        } catch (JacksonException e) {
            throw damaged(batch, segment + " holds a row that is refused: " + Text.reason(e));
        } catch (StudyException e) {
            target.journal.requireIntact();
            throw damaged(batch, e.getMessage());
        }
        if (copy.seq > 0) {
            target.journal.sync(copy.seq);
            target.at = copy.at;
            accounted = elapsed;
        }
    }

    /** Every resume may meet the same damage, so the way past it is named. */
    private static StudyException damaged(BatchFolder batch, String what) {
        return StudyException.custody(what + "\n  fix: resume it. If that meets the same damage, delete " + batch.root()
                + " first: its unfinished trials run again, and what they spent after the damage goes uncounted");
    }

    private TargetSegment targetSegment(String worker, List<TrialId> trials) throws IOException {
        TargetSegment last = targets.get(worker);
        if (last != null && trials.stream().allMatch(trial -> cutOffIn.getOrDefault(trial, 0) <= last.number)) {
            return last;
        }
        if (last != null) {
            last.journal.close();
        }
        var next = new TargetSegment(new Journal(result, new SecretRedactor()), ++opened);
        targets.put(worker, next);
        return next;
    }

    private final class RowCopier implements JournalSegmentReader.Visitor {
        private final BatchFolder batch;
        private final Set<TrialId> expected;
        private final TargetSegment target;
        private final long at;
        private final ToLongFunction<JournalRow> present;
        private final Consumer<MergedStart> taken;
        private final Map<Integer, Call> calls = new TreeMap<>();
        private final List<Evidence> evidence = new ArrayList<>();
        private final List<JournalRow> exchanges = new ArrayList<>();
        private @Nullable JournalRow start;
        private @Nullable Attempt attempt;
        private long skip;
        private long seq;

        RowCopier(
                BatchFolder batch,
                List<TrialId> trials,
                TargetSegment target,
                long at,
                ToLongFunction<JournalRow> present,
                Consumer<MergedStart> taken) {
            this.batch = batch;
            this.expected = new HashSet<>(trials);
            this.target = target;
            this.at = at;
            this.present = present;
            this.taken = taken;
        }

        @Override
        public void row(JournalRow row) throws IOException {
            if (row.type() == JournalRowType.START && expected.remove(row.trial())) {
                endStart();
                start = row;
                skip = present.applyAsLong(row);
            } else if (start == null
                    || row.type() == JournalRowType.START
                    || !start.trial().equals(row.trial())) {
                throw StudyException.custody(batch.root() + " holds rows of " + row.trial() + " that it was not given");
            }
            if (row.type() == JournalRowType.EXCHANGE) {
                // Also those that the result has already, since later requests copy from them.
                exchanges.add(row);
            }
            if (skip > 0) {
                skip--;
                return;
            }
            note(row);
            store(row.blob());
            seq = target.journal.copy(row, at);
        }

        private void note(JournalRow row) throws IOException {
            switch (row.type()) {
                case ADMISSION -> calls.put(row.ticket(), new Call(content(row, Admission.class), null));
                case SETTLEMENT -> {
                    Settlement settlement = content(row, Settlement.class);
                    calls.computeIfPresent(row.ticket(), (ticket, call) -> new Call(call.admission(), settlement));
                }
                case EVIDENCE -> evidence.add(content(row, Evidence.class));
                case ATTEMPT -> {
                    attempt = content(row, Attempt.class);
                    for (KeptFile file : attempt.storedFiles()) {
                        store(file.blob());
                    }
                }
                case START, EXCHANGE, METADATA, LOOK -> {}
            }
        }

        void endStart() throws IOException {
            if (start == null) {
                return;
            }
            List<Call> made = List.copyOf(calls.values());
            List<StoredExchange> replies = new ArrayList<>();
            if (attempt == null) {
                cutOffIn.put(start.trial(), target.number);
                for (JournalRow row : exchanges) {
                    replies.add(content(row, StoredExchange.class));
                }
            }
            var history = new History(start.start(), attempt, List.copyOf(evidence), List.of(made));
            taken.accept(
                    new MergedStart(start.trial(), history, SeriesTotals.paidFor(made, ExchangeReader.read(replies))));
            calls.clear();
            evidence.clear();
            exchanges.clear();
            attempt = null;
        }

        private <T> T content(JournalRow row, Class<T> type) throws IOException {
            return Json.MAPPER.readValue(row.content(batch.rows()), type);
        }

        private void store(@Nullable String blob) throws IOException {
            if (blob == null || Files.exists(result.blob(blob))) {
                return;
            }
            try (InputStream content = Files.newInputStream(batch.rows().blob(blob))) {
                if (!target.journal.store(content).equals(blob)) {
                    throw StudyException.custody(batch.rows().blob(blob) + " has changed");
                }
            }
        }
    }

    @Override
    public void close() throws IOException {
        for (TargetSegment target : targets.values()) {
            target.journal.close();
        }
    }
}
