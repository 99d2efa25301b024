package dev.study.core.internal.driver;

import dev.study.core.Scenario;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/** What an arm is, for the fingerprint and the reuse key. Nothing here runs it: see {@link Driver}. */
public interface ArmIdentity {
    /**
     * Everything that decides what the arm does, for the fingerprint and the reuse key. It holds no absolute path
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

    /** Whether what it runs may be told its arm's name, so that another arm's trials cannot stand in for its own. */
    default boolean knowsItsArm() {
        return true;
    }
}
