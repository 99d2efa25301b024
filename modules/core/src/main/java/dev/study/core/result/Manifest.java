package dev.study.core.result;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.study.core.Schedule;
import dev.study.core.meter.Bounds;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * What a result was declared to be, written before anything ran.
 *
 * @param created an ISO 8601 instant
 * @param identity a digest for each part that the fingerprint binds
 * @param qualification the capacity result that qualified this one
 * @param replay the result whose recording answered this one's requests
 * @param host facts about the machine, which are no part of the fingerprint
 * @param imported the log that this result was made from, when another tool ran its trials
 */
public record Manifest(
        int format,
        String id,
        String created,
        String fingerprint,
        Definition definition,
        Map<String, String> identity,
        Bounds bounds,
        @Nullable Link qualification,
        @Nullable Replay replay,
        JsonNode host,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Imported imported) {

    /**
     * The shape of the study.
     *
     * @param study the declaration's path as it was given
     * @param order for each repetition, the arms' positions (from 1) in the order they run; empty when it rotates
     * @param concurrency trials at once, or 0 when each model's replies set the pace
     * @param limit the size of the seeded sample that {@code --limit} asked for
     * @param selection null when the arms ran as they are declared
     * @param until null when every trial was to run
     */
    public record Definition(
            String name,
            @Nullable String version,
            @Nullable String question,
            String purpose,
            String study,
            @Nullable String profile,
            List<Arm> arms,
            int scenarios,
            int repetitions,
            List<List<Integer>> order,
            String onFailure,
            int concurrency,
            boolean record,
            @Nullable Integer limit,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            Selection selection,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            Until until) {

        public Schedule schedule() {
            return new Schedule(arms.size(), scenarios, repetitions, order);
        }
    }

    /** An arm's name, its resolved driver, and the values that a matrix gave it. */
    public record Arm(
            String name,
            JsonNode driver,
            @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Level> levels) {
        public Arm {
            levels = List.copyOf(Objects.requireNonNullElse(levels, List.of()));
        }

        public Arm(String name, JsonNode driver) {
            this(name, driver, List.of());
        }
    }

    /** One value of one key of the matrix in the arm that was declared as {@code matrix}. */
    public record Level(String matrix, String factor, String value) {}

    /** What {@code --model} and {@code --arm} asked for. An empty list changes nothing. */
    public record Selection(List<String> models, List<String> arms) {
        /** As arguments of the command. */
        public List<String> words() {
            return Stream.concat(
                            models.stream().flatMap(model -> Stream.of("--model", model)),
                            arms.stream().flatMap(arm -> Stream.of("--arm", arm)))
                    .toList();
        }
    }

    /** Another tool's log: its file's name and digest, and how that tool said the run had ended. */
    public record Imported(String tool, String file, String sha256, String status) {}

    /** Another result, by its id and seal. */
    public record Link(String result, String seal) {}

    /** How a recording was replayed. {@code prefix} gives the number of exchanges for the trials that then go live. */
    public record Replay(String result, String seal, Map<String, Integer> prefix, boolean offline) {}
}
