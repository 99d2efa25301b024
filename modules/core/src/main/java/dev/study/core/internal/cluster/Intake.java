package dev.study.core.internal.cluster;

import dev.study.core.Attempt;
import dev.study.core.Evidence;
import dev.study.core.Exchange;
import dev.study.core.KeptFile;
import dev.study.core.StudyException;
import dev.study.core.TrialId;
import dev.study.core.internal.custody.Journal;
import dev.study.core.internal.custody.ResultFolder;
import dev.study.core.internal.custody.Row;
import dev.study.core.internal.custody.RowType;
import dev.study.core.internal.custody.Segment;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.Secrets;
import dev.study.core.internal.io.Text;
import dev.study.core.internal.series.Ledger;
import dev.study.core.meter.Admission;
import dev.study.core.meter.Settlement;
import dev.study.core.result.Call;
import dev.study.core.result.History;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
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
 * Takes the rows of batches into a result, each worker's into a segment of its own. Only this copy makes a row part of
 * the result, so nothing that a worker writes later can be.
 */
final class Intake implements Closeable {
    /** One start of a trial, as a batch holds it. */
    record Taken(TrialId trial, History history, List<Exchange> paidFor) {}

    private static final class Outlet {
        final Journal journal;
        final int number;
        long at;

        Outlet(Journal journal, int number) {
            this.journal = journal;
            this.number = number;
        }
    }

    private final ResultFolder result;
    private final Map<String, Outlet> outlets = new HashMap<>();

    /** A reader takes the segments in turn, so a trial's next start may not lie in an earlier one than its last. */
    private final Map<TrialId, Integer> cutOffIn = new HashMap<>();

    private int opened;
    private long accounted;

    Intake(ResultFolder result) {
        this.result = result;
    }

    /**
     * The rows are on the disk when it returns.
     *
     * @param elapsed the milliseconds of this run. Workers overlap, so each millisecond is put down to one segment only
     * @param present given a start's first row, how many of its rows the result has already
     */
    void take(BatchFolder batch, String worker, long elapsed, ToLongFunction<Row> present, Consumer<Taken> taken)
            throws IOException {
        Path segment = batch.rows().segment(1);
        if (!Files.exists(segment) || Files.size(segment) == 0) {
            return;
        }
        List<TrialId> trials = batch.trials();
        Outlet outlet = outlet(worker, trials);
        var copy = new Copy(batch, trials, outlet, outlet.at + elapsed - accounted, present, taken);
        try {
            Segment.read(segment, copy);
            copy.endStart();
        } catch (JacksonException e) {
            throw damaged(batch, segment + " holds a row that is refused: " + Text.reason(e));
        } catch (StudyException e) {
            outlet.journal.requireIntact();
            throw damaged(batch, e.getMessage());
        }
        if (copy.seq > 0) {
            outlet.journal.sync(copy.seq);
            outlet.at = copy.at;
            accounted = elapsed;
        }
    }

    /** Every resume may meet the same damage, so the way past it is named. */
    private static StudyException damaged(BatchFolder batch, String what) {
        return StudyException.custody(what + "\n  fix: resume it. If that meets the same damage, delete " + batch.root()
                + " first: its unfinished trials run again, and what they spent after the damage goes uncounted");
    }

    private Outlet outlet(String worker, List<TrialId> trials) throws IOException {
        Outlet last = outlets.get(worker);
        if (last != null && trials.stream().allMatch(trial -> cutOffIn.getOrDefault(trial, 0) <= last.number)) {
            return last;
        }
        if (last != null) {
            last.journal.close();
        }
        var next = new Outlet(new Journal(result, new Secrets()), ++opened);
        outlets.put(worker, next);
        return next;
    }

    private final class Copy implements Segment.Visitor {
        private final BatchFolder batch;
        private final Set<TrialId> expected;
        private final Outlet outlet;
        private final long at;
        private final ToLongFunction<Row> present;
        private final Consumer<Taken> taken;
        private final Map<Integer, Call> calls = new TreeMap<>();
        private final List<Evidence> evidence = new ArrayList<>();
        private final List<Row> exchanges = new ArrayList<>();
        private @Nullable Row start;
        private @Nullable Attempt attempt;
        private long skip;
        private long seq;

        Copy(
                BatchFolder batch,
                List<TrialId> trials,
                Outlet outlet,
                long at,
                ToLongFunction<Row> present,
                Consumer<Taken> taken) {
            this.batch = batch;
            this.expected = new HashSet<>(trials);
            this.outlet = outlet;
            this.at = at;
            this.present = present;
            this.taken = taken;
        }

        @Override
        public void row(Row row) throws IOException {
            if (row.type() == RowType.START && expected.remove(row.trial())) {
                endStart();
                start = row;
                skip = present.applyAsLong(row);
            } else if (start == null
                    || row.type() == RowType.START
                    || !start.trial().equals(row.trial())) {
                throw StudyException.custody(batch.root() + " holds rows of " + row.trial() + " that it was not given");
            }
            if (skip > 0) {
                skip--;
                return;
            }
            note(row);
            store(row.blob());
            seq = outlet.journal.copy(row, at);
        }

        private void note(Row row) throws IOException {
            switch (row.type()) {
                case ADMISSION -> calls.put(row.ticket(), new Call(content(row, Admission.class), null));
                case SETTLEMENT -> {
                    Settlement settlement = content(row, Settlement.class);
                    calls.computeIfPresent(row.ticket(), (ticket, call) -> new Call(call.admission(), settlement));
                }
                case EVIDENCE -> evidence.add(content(row, Evidence.class));
                case EXCHANGE -> exchanges.add(row);
                case ATTEMPT -> {
                    attempt = content(row, Attempt.class);
                    for (KeptFile file : attempt.files()) {
                        store(file.blob());
                    }
                }
                case START, METADATA -> {}
            }
        }

        void endStart() throws IOException {
            if (start == null) {
                return;
            }
            List<Call> made = List.copyOf(calls.values());
            List<Exchange> replies = new ArrayList<>();
            if (attempt == null) {
                cutOffIn.put(start.trial(), outlet.number);
                exchanges.sort(Comparator.comparingInt(Row::ticket));
                for (Row row : exchanges) {
                    replies.add(content(row, Exchange.class));
                }
            }
            var history = new History(start.start(), attempt, List.copyOf(evidence), List.of(made));
            taken.accept(new Taken(start.trial(), history, Ledger.paidFor(made, replies)));
            calls.clear();
            evidence.clear();
            exchanges.clear();
            attempt = null;
        }

        private <T> T content(Row row, Class<T> type) throws IOException {
            byte[] data = row.blob() == null
                    ? row.data()
                    : Files.readAllBytes(batch.rows().blob(row.blob()));
            return Json.MAPPER.readValue(data, type);
        }

        private void store(@Nullable String blob) throws IOException {
            if (blob == null || Files.exists(result.blob(blob))) {
                return;
            }
            try (InputStream content = Files.newInputStream(batch.rows().blob(blob))) {
                if (!outlet.journal.store(content).equals(blob)) {
                    throw StudyException.custody(batch.rows().blob(blob) + " has changed");
                }
            }
        }
    }

    @Override
    public void close() throws IOException {
        for (Outlet outlet : outlets.values()) {
            outlet.journal.close();
        }
    }
}
