package dev.study.cluster.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.study.core.Attempt;
import dev.study.core.Cause;
import dev.study.core.Control;
import dev.study.core.Evidence;
import dev.study.core.Exchange;
import dev.study.core.Failure;
import dev.study.core.Observation;
import dev.study.core.Role;
import dev.study.core.Schedule;
import dev.study.core.StudyException;
import dev.study.core.TrialId;
import dev.study.core.internal.io.DurableFiles;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.SecretRedactor;
import dev.study.core.internal.storage.Journal;
import dev.study.core.internal.storage.JournalReader;
import dev.study.core.internal.storage.JournalRow;
import dev.study.core.internal.storage.JournalRowType;
import dev.study.core.internal.storage.JournalSegmentReader;
import dev.study.core.internal.storage.ResultFolder;
import dev.study.core.meter.Admission;
import dev.study.core.meter.Amount;
import dev.study.core.meter.Bounds;
import dev.study.core.meter.Limits;
import dev.study.core.meter.Settlement;
import dev.study.core.meter.Source;
import dev.study.core.meter.Usage;
import dev.study.core.result.Manifest;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class UnmergedJobMarkerTest {
    private static final TrialId FINISHED = new TrialId(1, 1, 1);
    private static final TrialId CUT_OFF = new TrialId(1, 2, 1);
    private static final Schedule SCHEDULE = new Schedule(1, 2, 1, List.of());

    @TempDir
    Path folder;

    private ResultFolder result;
    private JobFolder job;
    private BatchFolder batch;

    @BeforeEach
    void leaveAJobOutstanding() throws IOException {
        result = new ResultFolder(Files.createDirectory(folder.resolve("out")));
        Files.createDirectory(result.journal());
        var any = new Limits(1, 1, 1, 1, null);
        var definition = new Manifest.Definition(
                "s",
                null,
                null,
                "exploratory",
                "study.yaml",
                null,
                List.of(new Manifest.Arm("a", Json.object())),
                2,
                1,
                List.of(),
                "continue",
                1,
                true,
                null,
                null,
                null);
        Files.write(
                result.manifest(),
                Json.bytes(new Manifest(
                        1,
                        "id",
                        "now",
                        "f",
                        definition,
                        Map.of(),
                        new Bounds(any, any, any, any),
                        null,
                        null,
                        Json.object(),
                        null)));
        ClusterStore store = ClusterStore.open(Files.createDirectory(folder.resolve("store")));
        job = store.newJob("id");
        job.create();
        UnmergedJobMarker.note(result, store, job);
        batch = job.batch(1);
    }

    /** A trial that ended, and one that was cut off with a request in flight. */
    private List<JournalRow> work() throws IOException {
        Files.createDirectory(batch.root());
        SharedJsonFiles.write(batch.leaseFile(), BatchLease.WAIT);
        SharedJsonFiles.write(batch.trialsFile(), List.of(FINISHED, CUT_OFF));
        var ceiling = new Amount(1, 10, 10, BigDecimal.ZERO);
        var admission = new Admission(1, "answer", Role.AGENT, Source.LIVE, ceiling, false);
        var large = new Exchange.Body("x".repeat(70_000), null);
        Failure crash = Failure.of(Cause.CRASH, "it exited");
        List<Observation> goals = List.of(Observation.unexecuted("answer", crash));
        try (var journal = new Journal(batch.rows(), new SecretRedactor())) {
            journal.append(FINISHED, 1, JournalRowType.START, 0, Json.object());
            journal.append(FINISHED, 1, JournalRowType.ADMISSION, 1, admission);
            journal.append(
                    FINISHED,
                    1,
                    JournalRowType.EXCHANGE,
                    1,
                    new Exchange(
                            1, "answer", Role.AGENT, "lab", "/chat", large, 200, Map.of(), large, List.of(), null));
            journal.append(
                    FINISHED, 1, JournalRowType.SETTLEMENT, 1, new Settlement(1, Usage.UNKNOWN, ceiling, null, 0));
            journal.append(
                    FINISHED,
                    1,
                    JournalRowType.ATTEMPT,
                    0,
                    new Attempt(FINISHED, true, goals, crash, 0, "key", List.of(), false, false, null));
            journal.append(CUT_OFF, 1, JournalRowType.START, 0, Json.object());
            journal.append(CUT_OFF, 1, JournalRowType.METADATA, 0, Json.object());
            journal.append(CUT_OFF, 1, JournalRowType.EVIDENCE, 0, new Evidence("step", "answer", Json.object()));
            journal.append(CUT_OFF, 1, JournalRowType.ADMISSION, 1, admission);
        }
        List<JournalRow> rows = new ArrayList<>();
        JournalSegmentReader.read(batch.rows().segment(1), rows::add);
        return rows;
    }

    /** Leaves a segment as a coordinator does that is killed in the row after these. */
    private void copyAndDie(List<JournalRow> rows, int segment) throws IOException {
        try (var journal = new Journal(result, new SecretRedactor())) {
            for (JournalRow row : rows) {
                if (row.blob() != null) {
                    journal.store(new ByteArrayInputStream(
                            Files.readAllBytes(batch.rows().blob(row.blob()))));
                }
                journal.copy(row, 0);
            }
        }
        Files.writeString(result.segment(segment), "{\"trial\":\"r1-s", StandardOpenOption.APPEND);
    }

    private void recover() {
        UnmergedJobMarker.recover(result.root(), null, new Control(), notice -> {});
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9})
    void aBatchWhoseCopyTwoKillsCutShortIsTakenInExactlyOnce(int copied) throws IOException {
        List<JournalRow> rows = work();
        copyAndDie(rows.subList(0, copied / 2), 1);
        copyAndDie(rows.subList(copied / 2, copied), 2);

        recover();

        try (var journal = new JournalReader(result, SCHEDULE)) {
            assertThat(journal.attempt(FINISHED)).isPresent();
            assertThat(journal.rows(FINISHED))
                    .extracting(JournalRow::type)
                    .containsExactly(JournalRowType.ADMISSION, JournalRowType.SETTLEMENT);
            assertThat(journal.exchanges(FINISHED))
                    .singleElement()
                    .satisfies(row -> assertThat(result.blob(row.blob())).exists());
            assertThat(journal.starts(CUT_OFF)).isEqualTo(1);
            assertThat(journal.metadata(CUT_OFF)).hasSize(1);
            assertThat(journal.rows(CUT_OFF))
                    .extracting(JournalRow::type)
                    .containsExactly(JournalRowType.EVIDENCE, JournalRowType.ADMISSION);
        }
        assertThat(job.root()).doesNotExist();
    }

    @Test
    void theTimeThatTheKilledCoordinatorHadCountedStaysSpent() throws IOException {
        List<JournalRow> rows = work();
        try (var journal = new Journal(result, new SecretRedactor())) {
            journal.copy(rows.get(0), 400);
        }
        SharedJsonFiles.write(job.clock(), 9_000);

        recover();

        try (var journal = new JournalReader(result, SCHEDULE)) {
            assertThat(journal.elapsed()).isEqualTo(9_000);
        }
    }

    @Test
    void aDamagedBatchIsRefusedWithTheWayPastIt() throws IOException {
        work();
        Path segment = batch.rows().segment(1);
        Files.writeString(segment, Files.readString(segment).replace("step", "stop"));

        assertThatThrownBy(this::recover).hasMessageContaining("delete " + batch.root());
        DurableFiles.delete(batch.root());
        recover();

        try (var journal = new JournalReader(result, SCHEDULE)) {
            assertThat(journal.attempt(FINISHED)).isPresent();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aWorkersFailedLastCheckSpoilsTheResultIfItCastsDoubtOnTrials(boolean doubtful) throws IOException {
        var jobState = new WorkerJobState(job, "w1");
        jobState.join(unused ->
                new Checking(doubtful ? StudyException.evidence("the pin moved") : StudyException.fault("no answer")));
        jobState.leave();
        jobState.closeIfIdle(notice -> {});

        assertThatThrownBy(this::recover).isInstanceOf(StudyException.class).hasMessageStartingWith("worker w1: ");

        assertThat(Files.exists(result.spoiled())).isEqualTo(doubtful);
        assertThat(job.root()).doesNotExist();
    }

    @Test
    void aWorkerThatWasTakenForLostAndWorksOnOwesItsLastCheckAgain() throws IOException {
        var jobState = new WorkerJobState(job, "w1");
        JobRuntime.Factory opener = unused -> new Checking(StudyException.evidence("the pin moved"));
        jobState.join(opener);
        FinalPinChecks.waive(job, "w1");
        assertThat(job.pinChecksFolder()).isEmptyDirectory();

        jobState.join(opener);

        assertThat(job.pinChecksFolder()).isNotEmptyDirectory();
    }

    private record Checking(StudyException failure) implements JobRuntime {
        @Override
        public BatchWork begin(JobFolder folder, BatchFolder batch) {
            throw new AssertionError("it is given no batch");
        }

        @Override
        public int concurrency() {
            return 1;
        }

        @Override
        public boolean checksAtTheEnd() {
            return true;
        }

        @Override
        public void close() {
            throw failure;
        }
    }
}
