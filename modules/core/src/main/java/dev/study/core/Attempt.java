package dev.study.core;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The stored outcome of one trial.
 *
 * @param duration milliseconds, without time spent only waiting for room in a budget
 * @param key a digest of everything that decides what this trial does; trials with equal keys can stand in for each
 *     other
 * @param unmetered the arm may have spent something that Study could not see
 * @param diverged the trial was resumed, and then asked for something other than what it had asked before
 * @param reused where this attempt was first run, when that was in another result
 * @param base null if the workspace and {@code files} tell all
 * @param layers of a container's changed files, each under the id of its goal; null if there are none
 */
public record Attempt(
        TrialId trial,
        boolean executed,
        List<Observation> observations,
        @Nullable Failure failure,
        long duration,
        String key,
        List<KeptFile> files,
        boolean unmetered,
        boolean diverged,
        @Nullable Origin reused,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable BaseFolder base,

        @JsonInclude(JsonInclude.Include.NON_EMPTY) @Nullable
        List<KeptFile> layers) {

    /** A trial of another result, and when that result was created. */
    public record Origin(String result, TrialId trial, String created) {}

    public Attempt {
        observations = List.copyOf(observations);
        files = List.copyOf(files);
        layers = layers == null || layers.isEmpty() ? null : List.copyOf(layers);
        boolean ended = !executed;
        for (Observation observation : observations) {
            if (ended && observation.executed()) {
                throw new IllegalArgumentException(
                        trial + ": goal " + observation.goal() + " ran after the trial ended");
            }
            if (observation.failure() != null && !observation.failure().equals(failure)) {
                throw new IllegalArgumentException(
                        trial + ": goal " + observation.goal() + " has a failure that is not the trial's");
            }
            ended |= !observation.completed();
        }
        if (observations.isEmpty()) {
            throw new IllegalArgumentException(trial + " has no goal");
        }
    }

    public Attempt(
            TrialId trial,
            boolean executed,
            List<Observation> observations,
            @Nullable Failure failure,
            long duration,
            String key,
            List<KeptFile> files,
            boolean unmetered,
            boolean diverged,
            @Nullable Origin reused) {
        this(trial, executed, observations, failure, duration, key, files, unmetered, diverged, reused, null, null);
    }

    /** Its files and those of its base, and its layers. */
    public List<KeptFile> storedFiles() {
        return Stream.of(files, base == null ? null : base.files(), layers)
                .filter(Objects::nonNull)
                .flatMap(List::stream)
                .toList();
    }

    public static Attempt unexecuted(TrialId trial, Scenario scenario, String key, Failure failure) {
        List<Observation> goals = scenario.goals().stream()
                .map(goal -> Observation.unexecuted(goal.id(), failure))
                .toList();
        return new Attempt(trial, false, goals, failure, 0, key, List.of(), false, false, null);
    }

    /** The scenario as this trial met it, with the goals that a simulated user wrote. */
    public Scenario met(Scenario declared) {
        if (observations.stream().allMatch(goal -> goal.input() == null)) {
            return declared;
        }
        List<Goal> goals = new ArrayList<>();
        for (Observation goal : observations) {
            goals.add(goal.input() == null ? declared.goals().get(goals.size()) : new Goal(goal.goal(), goal.input()));
        }
        return new Scenario(declared.id(), declared.cluster(), goals, declared.row());
    }

    /** Every goal has a whole product, and nothing failed. It does not mean correct. */
    public boolean completed() {
        return failure == null;
    }
}
