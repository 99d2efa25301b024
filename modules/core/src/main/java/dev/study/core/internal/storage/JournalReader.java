package dev.study.core.internal.storage;

import static java.util.Objects.requireNonNullElse;

import dev.study.core.Attempt;
import dev.study.core.Look;
import dev.study.core.Schedule;
import dev.study.core.StudyException;
import dev.study.core.TrialId;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.LineScanner;
import dev.study.core.internal.io.RandomAccessLineFile;
import dev.study.core.internal.io.Sha256;
import dev.study.spi.internal.Text;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** Checks a journal in one pass, then reads it a trial at a time. It keeps 16 bytes a row, 8 a trial, and none of their content. */
public final class JournalReader implements Closeable {
    private static final int OFFSET_BITS = 44;

    private final ResultFolder folder;
    private final Schedule schedule;
    private final List<RandomAccessLineFile> segments = new ArrayList<>();
    private final BitSet finished = new BitSet();
    private final List<Look> looks = new ArrayList<>();
    private long elapsed;

    // Each trial's rows are a chain from its newest one back, by row numbers that start at 1.
    private final int[] newest;

    /** Where the data begins on the line of each trial's attempt, so that its head is parsed only once. 0 for a blob. */
    private final int[] attemptData;

    private final BitSet exchanges = new BitSet();
    private final BitSet starts = new BitSet();
    private long[] places = new long[1024];
    private int[] lengths = new int[1024];
    private int[] previous = new int[1024];
    private int rows;

    public JournalReader(ResultFolder folder, Schedule schedule) throws IOException {
        this.folder = folder;
        this.schedule = schedule;
        this.newest = new int[schedule.size()];
        this.attemptData = new int[schedule.size()];
        var orderCheck = new JournalRowOrderCheck();
        try {
            for (int number = 1; Files.exists(folder.segment(number)); number++) {
                segments.add(new RandomAccessLineFile(folder.segment(number)));
                var scan = new Scan(number, orderCheck);
                LineScanner.read(folder.segment(number), scan);
                elapsed += scan.at;
            }
            if (Files.isDirectory(folder.journal())
                    && ChecksumFile.files(folder.journal(), Set.of()).size() > segments.size()) {
                throw StudyException.custody(
                        folder.segment(segments.size() + 1) + " is missing, or a stray file lies beside it");
            }
        } catch (IOException | RuntimeException e) {
            close();
            throw e;
        }
    }

    private final class Scan implements LineScanner.Visitor {
        private final int segment;
        private final JournalRowOrderCheck orderCheck;
        private long line;
        private long firstBad;
        private long at;

        Scan(int segment, JournalRowOrderCheck orderCheck) {
            this.segment = segment;
            this.orderCheck = orderCheck;
        }

        @Override
        public void line(byte[] bytes, long offset, boolean ended) {
            line++;
            JournalRow row = JournalRow.decode(bytes).orElse(null);
            if (row == null) {
                firstBad = firstBad == 0 ? line : firstBad;
                return;
            }
            if (firstBad != 0 || row.seq() != line) {
                throw refusal(firstBad != 0 ? firstBad : line, "a row is damaged or missing, and good rows follow it");
            }
            if (row.type() == JournalRowType.LOOK) {
                looks.add(content(row, Look.class));
                return;
            }
            int index = schedule.indexOf(row.trial());
            if (index < 0 || finished.get(index)) {
                throw refusal(
                        line, row.trial() + (index < 0 ? " is not in the schedule" : " has a row after its attempt"));
            }
            orderCheck.add(row, segment).ifPresent(complaint -> {
                throw refusal(line, row.trial() + " " + complaint);
            });
            add(index, row.type(), ((long) segment << OFFSET_BITS) | offset, bytes.length);
            if (row.type() == JournalRowType.ATTEMPT && row.blob() == null) {
                attemptData[index] = row.dataOffset(bytes.length);
            }
            at = row.at();
        }

        private StudyException refusal(long where, String what) {
            return StudyException.custody(folder.segment(segment) + ":" + where + ": " + what);
        }
    }

    private void add(int trial, JournalRowType type, long place, int length) {
        if (++rows == places.length) {
            places = Arrays.copyOf(places, 2 * rows);
            lengths = Arrays.copyOf(lengths, 2 * rows);
            previous = Arrays.copyOf(previous, 2 * rows);
        }
        places[rows] = place;
        lengths[rows] = length;
        previous[rows] = newest[trial];
        newest[trial] = rows;
        exchanges.set(rows, type == JournalRowType.EXCHANGE || type == JournalRowType.METADATA);
        starts.set(rows, type == JournalRowType.START);
        finished.set(trial, type == JournalRowType.ATTEMPT);
    }

    /** The milliseconds that its writers ran, without the idle time between them. */
    public long elapsed() {
        return elapsed;
    }

    public Optional<Attempt> attempt(TrialId trial) {
        int index = schedule.indexOf(trial);
        if (!finished.get(index)) {
            return Optional.empty();
        }
        int number = newest[index];
        if (attemptData[index] == 0) {
            return Optional.of(content(row(number), Attempt.class));
        }
        byte[] line = line(number);
        if (!JournalRow.intact(line)) {
            throw changed(number);
        }
        try {
            return Optional.of(Json.read(JournalRow.dataFrom(line, attemptData[index]), Attempt.class));
        } catch (JacksonException e) {
            throw refusedContent(JournalRowType.ATTEMPT, trial, e);
        }
    }

    public List<Look> looks() {
        return looks;
    }

    public boolean finished(TrialId trial) {
        return finished.get(schedule.indexOf(trial));
    }

    /** How many trials have their attempt. */
    public int finished() {
        return finished.cardinality();
    }

    /** How often a trial was started. Its starts are numbered from 1, without gaps. */
    public int starts(TrialId trial) {
        int count = 0;
        for (int row = newest[schedule.indexOf(trial)]; row != 0; row = previous[row]) {
            count += starts.get(row) ? 1 : 0;
        }
        return count;
    }

    /** The key under which a trial last started, or "" if no start names one. */
    public String startedKey(TrialId trial) {
        for (int row = newest[schedule.indexOf(trial)]; row != 0; row = previous[row]) {
            if (starts.get(row)) {
                return content(row(row), JsonNode.class).path("key").asString("");
            }
        }
        return "";
    }

    /** A trial's rows in the order they were written, without its starts, its exchanges and its attempt. */
    public List<JournalRow> rows(TrialId trial) {
        return read(trial, false);
    }

    public List<JournalRow> exchanges(TrialId trial) {
        return read(trial, true).stream()
                .filter(row -> row.type() == JournalRowType.EXCHANGE)
                .toList();
    }

    public List<JournalRow> metadata(TrialId trial) {
        return read(trial, true).stream()
                .filter(row -> row.type() == JournalRowType.METADATA)
                .toList();
    }

    private List<JournalRow> read(TrialId trial, boolean wantExchanges) {
        List<JournalRow> found = new ArrayList<>();
        int index = schedule.indexOf(trial);
        int last = finished.get(index) ? previous[newest[index]] : newest[index];
        for (int row = last; row != 0; row = previous[row]) {
            if (exchanges.get(row) == wantExchanges && !starts.get(row)) {
                found.add(row(row));
            }
        }
        Collections.reverse(found);
        return found;
    }

    private JournalRow row(int number) {
        return JournalRow.decode(line(number)).orElseThrow(() -> changed(number));
    }

    private byte[] line(int number) {
        try {
            return segments.get(segment(number) - 1).at(places[number] & ((1L << OFFSET_BITS) - 1), lengths[number]);
        } catch (IOException e) {
            throw StudyException.custody("cannot read " + folder.segment(segment(number)) + ": " + Text.reason(e));
        }
    }

    private int segment(int row) {
        return (int) (places[row] >>> OFFSET_BITS);
    }

    private StudyException changed(int row) {
        return StudyException.custody(folder.segment(segment(row)) + " changed while it was being read");
    }

    /** A row's content. One that breaks the rules of its kind is refused. */
    public <T> T content(JournalRow row, Class<T> type) {
        try {
            byte[] data = row.data();
            if (row.blob() != null) {
                data = Files.readAllBytes(folder.blob(row.blob()));
                if (!Sha256.of(data).equals(row.blob())) {
                    throw StudyException.custody(folder.blob(row.blob()) + " has changed");
                }
                data = JournalRow.unpack(data);
            }
            return Json.read(data, type);
        } catch (IOException | JacksonException e) {
            throw refusedContent(row.type(), row.trial(), e);
        }
    }

    private StudyException refusedContent(JournalRowType type, TrialId trial, Exception why) {
        return StudyException.custody("%s: the %s of %s is refused: %s"
                .formatted(folder.journal(), type, trial, Text.reason(requireNonNullElse(why.getCause(), why))));
    }

    @Override
    public void close() throws IOException {
        for (RandomAccessLineFile segment : segments) {
            segment.close();
        }
    }
}
