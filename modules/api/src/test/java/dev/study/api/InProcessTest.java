package dev.study.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.study.adapter.Goal;
import dev.study.adapter.Grade;
import dev.study.adapter.GradeRequest;
import dev.study.adapter.StudyAdapter;
import dev.study.adapter.Trial;
import dev.study.core.Attempt;
import dev.study.core.Cause;
import dev.study.core.StudyException;
import dev.study.core.result.Result;
import dev.study.core.result.TrialRecord;
import dev.study.report.Report;
import dev.study.report.Score;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InProcessTest {
    @TempDir
    Path folder;

    private Study words() {
        return Study.named("words")
                .rows(List.of(Map.of("word", "kiwi"), Map.of("word", "fig")))
                .input("{{word}}")
                .under(folder);
    }

    private static List<Attempt> attempts(Result result) {
        try (result) {
            return result.trials().stream()
                    .map(id -> result.trial(id).attempt())
                    .toList();
        }
    }

    @Test
    void aStudyOfLambdasIsTenLines() {
        Report report = Study.named("shouting")
                .rows(List.of(Map.of("word", "kiwi", "loud", "KIWI"), Map.of("word", "fig", "loud", "FIG")))
                .input("{{word}}")
                .arm("echo", text -> text)
                .arm("shout", text -> text.toUpperCase(Locale.ROOT))
                .criterion("loud", Map.of("equals", "{{loud}}"))
                .under(folder)
                .run();

        assertThat(report.scores()).map(Score::achieved).map(Number::intValue).containsExactly(0, 2);
    }

    static final class Counter implements StudyAdapter {
        record Count(int goals, String last) {}

        private int goals;

        @Override
        public Object execute(Goal goal, Trial trial) {
            trial.admit("tool", 5, 0).settle(3, 0);
            trial.evidence("count", new Count(++goals, goal.text()));
            return goals;
        }

        @Override
        public Grade grade(GradeRequest request) {
            Object fresh = Map.of("goals", 1, "last", request.assertion());
            return Grade.of(request.evidence().get(0).value().equals(fresh), "counted")
                    .citing(request.evidence());
        }
    }

    @Test
    void trialsReadInOnePassEqualThoseReadOneByOne() {
        Report report = words().arm("first", Counter::new)
                .arm("second", Counter::new)
                .criterion("one", Map.of("equals", "1"))
                .run();

        try (Result result = Result.open(Path.of(report.path()))) {
            List<TrialRecord> all = new ArrayList<>();
            result.summarise(trial -> trial, all::add);

            assertThat(all).map(TrialRecord::id).isEqualTo(result.trials());
            assertThat(all).allSatisfy(trial -> {
                TrialRecord alone = result.trial(trial.id());
                assertThat(trial.scenario()).isEqualTo(alone.scenario());
                assertThat(trial.attempt()).isEqualTo(alone.attempt());
                assertThat(trial.evidence()).hasSize(1).isEqualTo(alone.evidence());
                assertThat(trial.calls()).hasSize(1).isEqualTo(alone.calls());
            });
        }
    }

    @Test
    void callsThatCannotBeReadWhenFirstUsedAreRefusedAsCustody() {
        Report report = words().arm("only", Counter::new)
                .criterion("one", Map.of("equals", "1"))
                .run();
        List<TrialRecord> all = new ArrayList<>();
        try (Result result = Result.open(Path.of(report.path()))) {
            result.summarise(trial -> trial, all::add);
        }

        assertThatThrownBy(() -> all.get(0).calls().size())
                .isInstanceOfSatisfying(
                        StudyException.class,
                        refusal -> assertThat(refusal.code()).isEqualTo(StudyException.Code.CUSTODY));
    }

    @Test
    void aSupplierGivesEachTrialFreshStateWhereAnInstanceIsSharedAndBothGrade() {
        Report report = words().arm("fresh", Counter::new)
                .arm("shared", new Counter())
                .criterion("first", Map.of("adapter", "{{word}}"))
                .run();

        assertThat(report.scores()).map(Score::achieved).map(Number::intValue).containsExactly(2, 1);
        try (Result result = Result.open(Path.of(report.path()))) {
            assertThatThrownBy(() -> new Results().grade(result)).hasMessageContaining("was an object in the program");
        }
    }

    @Test
    void aThreadThatIgnoresItsDeadlineIsAbandonedAndAnErrorIsACrash() {
        var release = new Semaphore(0);
        try {
            List<Attempt> attempts = attempts(words().arm("a", text -> {
                        if (text.equals("fig")) {
                            throw new AssertionError("no figs");
                        }
                        release.acquireUninterruptibly();
                        return text;
                    })
                    .criterion("any", Map.of("contains", "i"))
                    .set("bounds", Map.of("goal", Map.of("duration", "1s")))
                    .execute());

            assertThat(attempts).map(attempt -> attempt.failure().cause()).containsExactly(Cause.DEADLINE, Cause.CRASH);
            assertThat(attempts.get(1).failure().message()).contains("no figs");
        } finally {
            release.release();
        }
    }

    @Test
    void itsTrialsAreNeverReused() {
        var calls = new AtomicInteger();
        Study study = words().arm("code", text -> calls.incrementAndGet())
                .arm("stored", Map.of("recorded", "{{word}}"))
                .criterion("any", Map.of("contains", "i"));
        Path first = Path.of(study.run().path());

        List<Attempt> again = attempts(study.reuse(first).execute());

        assertThat(calls).hasValue(4);
        assertThat(again).map(attempt -> attempt.reused() != null).containsExactly(false, true, false, true);
    }
}
