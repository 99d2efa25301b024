package dev.study.junit;

import static org.junit.jupiter.api.Assertions.fail;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.study.api.Study;
import dev.study.api.Wording;
import dev.study.core.StudyException;
import dev.study.core.result.Result;
import dev.study.grading.Grading;
import dev.study.grading.Judgment;
import dev.study.grading.Verdict;
import dev.study.report.Report;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;

/**
 * One run of a study, as JUnit tests.
 *
 * <pre>{@code
 * @TestFactory
 * Stream<DynamicTest> capitals() {
 *     return StudyTests.run(Study.from(Path.of("study.yaml")), Path.of("recording")).gates();
 * }
 * }</pre>
 *
 * <p>The system property {@code study.mode}, or else the variable {@code STUDY_MODE}, is {@code replay}, {@code record}
 * or {@code live}. A study that is refused throws {@link StudyException}, which fails its test.
 */
public final class StudyTests {
    private final Report report;

    private StudyTests(Report report) {
        this.report = report;
    }

    /** Runs a study that has no recording. In the mode {@code replay} it is refused, since it might call a provider. */
    public static StudyTests run(Study study) {
        if (StudyTestMode.chosen().orElse(StudyTestMode.LIVE) == StudyTestMode.REPLAY) {
            throw StudyException.config("the mode is replay, and this study names no recording"
                    + "\n  fix: use StudyTests.run(study, folder), " + RecordingFolder.TO_RECORD);
        }
        return new StudyTests(study.run());
    }

    /**
     * Runs a study with its requests answered from a recording, offline, unless the mode says otherwise. The mode
     * {@code record} runs it live and replaces the recording; {@code live} leaves the recording alone.
     *
     * @throws StudyException also when a replay or a new recording falls short, as when an arm's or a judge's request
     *     differs from the recorded one
     */
    public static StudyTests run(Study study, Path recording) {
        return new StudyTests(
                switch (StudyTestMode.chosen().orElse(StudyTestMode.REPLAY)) {
                    case REPLAY -> new RecordingFolder(recording).replay(study);
                    case RECORD -> new RecordingFolder(recording).record(study);
                    case LIVE -> study.run();
                });
    }

    public Report report() {
        return report;
    }

    /** A test for each gate, which fails if the gate failed or is undecided. A study with no gates fails here. */
    public Stream<DynamicTest> gates() {
        StudyAssertions.requireGates(report);
        return report.gates().stream()
                .map(gate ->
                        dynamicTest(Wording.of(gate.gate()), () -> StudyAssertions.assertPass(List.of(gate), report)));
    }

    /** A test for each criterion of each trial, which fails unless it was achieved. A study with none fails here. */
    public Stream<DynamicTest> judgments() {
        List<DynamicTest> tests = new ArrayList<>();
        try (Result result = Result.open(Path.of(report.path()))) {
            Grading.open(result, report.grading()).forEach(judgment -> tests.add(test(judgment, result)));
        }
        if (tests.isEmpty()) {
            fail("the study has no judgments, so nothing could fail\n  fix: declare a criterion");
        }
        return tests.stream();
    }

    private static DynamicTest test(Judgment judgment, Result result) {
        String subject = Wording.subject(judgment, result);
        if (judgment.verdict() == Verdict.ACHIEVED || judgment.verdict() == Verdict.MEASURED) {
            return dynamicTest(subject, () -> {});
        }
        String finding = Wording.finding(judgment, result);
        return dynamicTest(subject, () -> fail(subject + " is " + finding));
    }
}
