package dev.study.grading.internal.assertion;

import dev.study.core.Observation;
import dev.study.core.internal.io.Json;
import dev.study.core.result.Manifest;
import dev.study.core.result.Result;
import dev.study.core.result.TrialRecord;
import dev.study.grading.internal.parsing.JsonFinder;
import dev.study.grading.internal.parsing.OutputParser;
import dev.study.models.internal.wire.InlineThinking;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.StringNode;

/**
 * What a grader is given: a trial, one of its goals, and the output to grade.
 *
 * @param goal the completed goal that the criterion is about
 * @param wholeTrial the criterion names no goal, so its trace is that of the whole trial
 * @param rule the criterion's, for a grader that gives a score
 * @param lenient whether JSON may stand in a Markdown fence, as models are apt to put it
 * @param output the goal's product, or the part of it that an enclosing assertion picked
 */
public record GraderInput(
        ResultContext store,
        TrialRecord trial,
        Observation goal,
        boolean wholeTrial,
        ScoreRule rule,
        boolean lenient,
        JsonNode output,
        Form form) {
    /** Other spellings of a think block, which the wire leaves in a reply. */
    private static final Pattern THINKING =
            Pattern.compile("(?s)\\A\\s*+(?:<thinking>.*?</thinking>|\\[THINK].*?\\[/THINK])");

    /**
     * What a result holds besides its trials.
     *
     * @param arms in declared order
     * @param recorded whether exchanges with models were kept
     * @param offline whether it is an offline replay, whose grading opens no connection
     * @param blobs finds a kept file by its digest
     */
    public record ResultContext(
            List<ArmInfoForGraders> arms, boolean recorded, boolean offline, Function<String, Path> blobs) {
        public static ResultContext of(Result result) {
            Manifest.Replay replay = result.manifest().replay();
            return new ResultContext(
                    result.manifest().definition().arms().stream()
                            .map(arm -> ArmInfoForGraders.of(arm.driver()))
                            .toList(),
                    result.recorded(),
                    replay != null && replay.offline(),
                    result::blob);
        }
    }

    /** How the output came to be what it is. */
    public enum Form {
        /** What the arm wrote. A leading think block is no part of its answer. */
        WHOLE,
        /** Text of which all counts, a think block too. */
        VERBATIM,
        /** Text that a pattern captured. */
        EXTRACTED,
        /** A JSON value that a pointer selected. A string here is a string, and is not parsed again. */
        SELECTED
    }

    public JsonNode row() {
        return trial.scenario().row();
    }

    GraderInput with(JsonNode other, Form itsForm) {
        return new GraderInput(store, trial, goal, wholeTrial, rule, lenient, other, itsForm);
    }

    /** The same, for an assertion that reads a think block too. */
    GraderInput verbatim() {
        return form == Form.WHOLE ? with(output, Form.VERBATIM) : this;
    }

    /** The output, less a think block that does not count. */
    JsonNode answer() {
        return form == Form.WHOLE && lenient && output.isString()
                ? StringNode.valueOf(
                        THINKING.matcher(InlineThinking.of(output.stringValue()).answer())
                                .replaceFirst(""))
                : output;
    }

    /** What the goal asked. */
    JsonNode input() {
        return trial.scenario().goals().stream()
                .filter(declared -> declared.id().equals(goal.goal()))
                .findFirst()
                .orElseThrow()
                .input();
    }

    /** The {@link #answer} as text. */
    public String text() {
        return OutputParser.text(answer());
    }

    /** The JSON that the output is, or else, unless {@code strict}, each value in its prose. */
    List<JsonNode> jsonValues(boolean strict) {
        JsonNode whole = json();
        if (!whole.isMissingNode()) {
            return List.of(whole);
        }
        return strict || !lenient ? List.of() : JsonFinder.all(Json.text(answer()));
    }

    /** The output as JSON, or a missing node. */
    JsonNode json() {
        if (form == Form.SELECTED) {
            return output;
        }
        return lenient ? OutputParser.json(answer()) : OutputParser.bareJson(output);
    }

    public ArmInfoForGraders arm() {
        return store.arms().get(trial.id().arm() - 1);
    }

    /** Whether the arm may have done things that left no row. */
    boolean unseen() {
        return trial.attempt().unmetered() || arm().recorded();
    }

    /** Whether a row of that goal is part of the trace. */
    boolean covers(@Nullable String rowsGoal) {
        return wholeTrial || goal.goal().equals(rowsGoal);
    }

    /** A reference to the row at {@code index}, counted from 0. */
    String reference(String kind, int index) {
        return trial.id() + "/" + kind + "#" + (index + 1);
    }
}
