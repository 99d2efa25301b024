package dev.study.core.internal.driver;

import dev.study.core.Control;
import dev.study.core.Scenario;
import dev.study.core.internal.dataset.ScenarioCheck;
import dev.study.core.meter.Limits;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/**
 * Runs an arm's trials, such as by calling a model or starting a program. One driver serves all the arm's trials,
 * several at once.
 */
public interface Driver extends ScenarioCheck {
    /**
     * Everything that decides what this driver does, for the fingerprint and the reuse key. It holds no absolute path
     * of the study's files and no key, and a variable that it hands on is null under {@code env}.
     */
    JsonNode definition();

    /** The values that are masked in its definition and may decide what it does, by names that a user knows them by. */
    default Map<String, String> masked() {
        return Map.of();
    }

    /** Digests of the files that it runs, by their names relative to the declaration. */
    default Map<String, String> captured() {
        return Map.of();
    }

    /** Those of them that a trial of this scenario runs, so that more rows do not change its reuse key. */
    default Map<String, String> captured(Scenario scenario) {
        return captured();
    }

    /** The name of one of them that has been written since the study was checked. It is asked after each trial. */
    default Optional<String> changed() {
        return Optional.empty();
    }

    /** The names among them of what a trial starts with, as opposed to what it runs. */
    default Set<String> fixtures() {
        return Set.of();
    }

    /** Whether the files that it runs are an adapter, which belongs to the instrument and not to the agent. */
    default boolean isAdapter() {
        return false;
    }

    /** The digests to which its models are pinned, by model. */
    default Map<String, String> pins() {
        return Map.of();
    }

    /** Where the environment sends calls to providers that the arm does not name, by provider. */
    default Map<String, String> addresses() {
        return Map.of();
    }

    /** Whether a trial with the same key, from another result, can stand in for one of its own. */
    default boolean reusable() {
        return true;
    }

    /** Facts about this machine that are recorded but are no part of the fingerprint. */
    default Map<String, ?> host() {
        return Map.of();
    }

    /** Whether trials run one at a time unless the study says otherwise. */
    default boolean prefersOneAtATime() {
        return false;
    }

    /** Whether a trial that made so many calls may have spent where Study does not see, and so is not to be called free. */
    default boolean unmetered(int calls) {
        return false;
    }

    /** Whether what it runs may be told its arm's name, so that another arm's trials cannot stand in for its own. */
    default boolean knowsItsArm() {
        return true;
    }

    /** The most that a trial of this scenario can spend, for a driver that can tell. */
    default Optional<Limits> worstCase(Scenario scenario) {
        return Optional.empty();
    }

    /** The run that is about to begin. An offline one replays a recording and may open no connection. */
    record RunContext(boolean offline, int concurrency, Control control, Path result) {}

    /** Called once before the first trial. Throws {@link StudyException} to refuse the run. */
    default void start(RunContext run) {}

    /** Opens fresh state for one trial. Throws {@link FailureException} to fail it. */
    DriverSession open(TrialContext trial);

    /**
     * Called once after the last trial, however the run ended. Throws {@link StudyException} to leave it unsealed: for
     * good, if its code is {@code EVIDENCE}.
     */
    default void finish() {}
}
