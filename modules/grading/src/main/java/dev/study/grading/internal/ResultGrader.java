package dev.study.grading.internal;

import dev.study.core.StudyException;
import dev.study.core.TrialId;
import dev.study.core.internal.document.DocumentReader;
import dev.study.core.internal.driver.SimulatedUser;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.plan.MultiStudyBundleReader;
import dev.study.core.internal.storage.ResultFolder;
import dev.study.core.result.Manifest;
import dev.study.core.result.Result;
import dev.study.grading.Grading;
import dev.study.grading.JudgeCall;
import dev.study.grading.Scoring;
import dev.study.grading.internal.assertion.GraderInput;
import dev.study.grading.internal.label.LabelPacketWriter;
import dev.study.grading.internal.store.GradingPublisher;
import dev.study.grading.internal.store.HiddenTestOutputFiles;
import dev.study.grading.internal.store.JsonLinesFile;
import dev.study.spi.DocumentOrigin;
import dev.study.spi.Node;
import dev.study.spi.Problems;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** Grades a sealed result, and stores the grading beside it. */
public final class ResultGrader {
    /** Raised when an assertion comes to judge the same trial differently. */
    private static final int RULES = 2;

    private ResultGrader() {}

    /** Grading twice in the same way gives the same id, and changes nothing. */
    public static Grading grade(Result result, Rubric rubric) {
        return grade(result, rubric, () -> new Agents(List.of(), 0));
    }

    /**
     * What models were asked in a grading.
     *
     * @param unfunded how many evaluations were left undecided for want of budget
     * @param shortfall why a reader or an embedding model left questions unanswered
     */
    public record Agents(
            List<JudgeCall> calls, int unfunded, @Nullable StudyException shortfall) {
        public Agents(List<JudgeCall> calls, int unfunded) {
            this(calls, unfunded, null);
        }
    }

    /** {@code agents} is asked once every trial is graded. */
    public static Grading grade(Result result, Rubric declared, Supplier<Agents> agents) {
        Rubric rubric = declared.withRewardsOf(result);
        return GradingPublisher.store(result, draft -> {
            check(result, rubric);
            ObjectNode head = write(result, rubric, draft, out -> judge(result, rubric, out), rubric::programFiles);
            Agents used = agents.get();
            if (!used.calls().isEmpty()) {
                try (var calls = new JsonLinesFile(draft.resolve("judge-calls.jsonl"))) {
                    used.calls().forEach(calls::add);
                }
            }
            StudyException shortfall = used.shortfall();
            if (shortfall != null) {
                head.putObject("shortfall").put("code", shortfall.code().name()).put("message", shortfall.getMessage());
            }
            return used.unfunded() == 0 ? head : head.put("unfunded", used.unfunded());
        });
    }

    public static void check(Result result, Rubric rubric) throws IOException {
        // The rubric that was declared has been checked against the whole dataset, of which the result may hold a part.
        if (!rubric.files().storedIn(result.path().resolve("inputs"))) {
            for (TrialId trial : result.manifest().definition().schedule().trials()) {
                if (trial.arm() == 1 && (trial.repetition() == 1 || ownRow(result, trial))) {
                    rubric.check(result.scenario(trial));
                }
            }
            if (result.manifest().definition().limit() == null) {
                rubric.afterLast();
            }
        }
        // A gate on an arm that the run left out is undecided.
        if (result.manifest().definition().selection() == null) {
            rubric.checkArms(result.manifest().definition().arms().stream()
                    .map(Manifest.Arm::name)
                    .toList());
        }
        if (result.manifest().identity().containsKey(SimulatedUser.KEY)) {
            rubric.checkForConversations();
        }
        rubric.requireValid();
    }

    private static boolean ownRow(Result result, TrialId trial) {
        return !result.scenario(trial).equals(result.scenario(new TrialId(1, trial.scenario(), 1)));
    }

    /** Gives every trial's graded criteria, in the order of the schedule. */
    public interface GradedCriteria {
        void each(Consumer<Criterion.GradedCriterion> out) throws IOException;
    }

    public static ObjectNode write(
            Result result,
            Rubric rubric,
            Path draft,
            GradedCriteria criteria,
            Supplier<List<Map<String, String>>> programFiles)
            throws IOException {
        Optional<String> packet;
        Set<String> judged = new HashSet<>();
        try (var judgments = new JsonLinesFile(draft.resolve("judgments.jsonl"));
                var questions = new LabelPacketWriter(draft, result.seal())) {
            criteria.each(graded -> {
                judgments.add(graded.judgment());
                judged.add(graded.judgment().criterion());
                HiddenTestOutputFiles.add(draft, graded.judgment(), graded.output());
                if (graded.open() != null) {
                    questions.add(graded.judgment(), graded.open(), graded.rule());
                }
            });
            packet = questions.finish();
        }
        for (Map.Entry<String, byte[]> file : rubric.files().files().entrySet()) {
            Files.write(draft.resolve(file.getKey()), file.getValue());
        }
        ObjectNode head = Json.object()
                .put("format", Grading.FORMAT)
                .put("result", result.id())
                .put("seal", result.seal());
        head.put("version", rubric.files().keys().get("version").text().orElse(null));
        head.set("criteria", Json.of(rubric.ids()));
        head.put("score", rubric.scoring().orElseGet(() -> usualScoring(result)).toString());
        rubric.describe(head, judged);
        if (!rubric.gates().isEmpty()) {
            head.set("gates", Json.of(rubric.gates()));
        }
        // Asked for last, since the files of a row are found as it is graded.
        head.putObject("grader").put("rules", RULES).set("programs", rubric.programs(programFiles.get()));
        packet.ifPresent(digest -> head.put("packet", digest));
        return head;
    }

    private static Scoring usualScoring(Result result) {
        Path file = new ResultFolder(result.path()).inputs().resolve(ResultFolder.DECLARATION);
        Node study = DocumentReader.stored(file, new DocumentOrigin(file.toString(), result.path(), new Problems()));
        return study.has(MultiStudyBundleReader.DRIVER) ? Scoring.JUDGMENTS : Scoring.GOALS;
    }

    private static void judge(Result result, Rubric rubric, Consumer<Criterion.GradedCriterion> out) {
        GraderInput.ResultContext store = GraderInput.ResultContext.of(result);
        if (rubric.runsPrograms()) {
            ParallelGrading.judge(result, trial -> rubric.judge(trial, store), out);
            return;
        }
        result.summarise(trial -> rubric.judge(trial, store), graded -> graded.forEach(out));
    }
}
