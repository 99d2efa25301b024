package dev.study.grading.internal;

import dev.study.core.StudyException;
import dev.study.core.TrialId;
import dev.study.core.result.Result;
import dev.study.core.result.TrialRecord;
import dev.study.spi.internal.Text;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Grades trials on several threads, for graders that wait on programs. Judgments keep the order of the schedule. */
final class ParallelGrading {
    private static final int THREADS = 4;
    private static final int MOST_TRIALS = 4 * THREADS;

    /** No further trial is read while those in hand take about this many bytes. */
    private static final long MOST_HELD = 16 << 20;

    private static final int BYTES_PER_VALUE = 64;

    private record Pending(Future<List<Criterion.GradedCriterion>> graded, long bytes) {}

    private ParallelGrading() {}

    static void judge(
            Result result,
            Function<TrialRecord, List<Criterion.GradedCriterion>> judge,
            Consumer<Criterion.GradedCriterion> out) {
        ExecutorService threads = Executors.newFixedThreadPool(THREADS);
        Deque<Pending> pending = new ArrayDeque<>();
        try {
            Iterator<TrialId> trials = result.trials().iterator();
            while (trials.hasNext() || !pending.isEmpty()) {
                while (trials.hasNext() && hasRoom(pending)) {
                    TrialRecord trial = result.trial(trials.next());
                    pending.add(new Pending(threads.submit(() -> judge.apply(trial)), bytes(trial)));
                }
                pending.remove().graded().get().forEach(out);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw StudyException.fault("grading was interrupted, and nothing was stored");
        } catch (ExecutionException e) {
            throw e.getCause() instanceof StudyException refusal
                    ? refusal
                    : new StudyException(StudyException.Code.FAULT, "grading failed: " + Text.reason(e), e);
        } finally {
            threads.shutdownNow();
        }
    }

    private static boolean hasRoom(Deque<Pending> pending) {
        return pending.size() < MOST_TRIALS
                && pending.stream().mapToLong(Pending::bytes).sum() < MOST_HELD;
    }

    private static long bytes(TrialRecord trial) {
        Stream<JsonNode> outputs = trial.attempt().observations().stream()
                .flatMap(goal -> Stream.ofNullable(goal.product()))
                .map(product -> product.value());
        return Stream.of(
                        outputs,
                        trial.evidence().stream().map(row -> row.value()),
                        Stream.of(trial.scenario().row()))
                .flatMap(values -> values)
                .mapToLong(ParallelGrading::bytes)
                .sum();
    }

    private static long bytes(JsonNode value) {
        long bytes =
                BYTES_PER_VALUE + (value.isString() ? 2L * value.stringValue().length() : 0);
        for (JsonNode part : value) {
            bytes += bytes(part);
        }
        return bytes;
    }
}
