package dev.study.core.internal.driver;

import dev.study.core.BaseFolder;
import dev.study.core.Failure;
import dev.study.core.TrialId;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * A driver's access to the trial that it runs: its fields, budget, evidence and cancellation. Any thread may call it.
 */
public interface TrialContext extends ModelCallContext {
    /** Begins the names of the evidence that only Study writes. An arm's row of such a name is given another. */
    String CONTAINER_EVENTS = "container.";

    TrialId id();

    String arm();

    /** The value of a field that one of the driver's templates names, or a missing node. No other field can be read. */
    JsonNode field(String name);

    /** The goal that is running, if any. */
    Optional<String> goal();

    /** The {@link ConversationHistory} before the running goal, if the study has a simulated user. */
    default Optional<JsonNode> history() {
        return Optional.empty();
    }

    /** The size of the largest product that the running goal could still store. Read no more output than this. */
    long productRoom();

    /** The failure of a product of {@code bytes}, which is more than {@link #productRoom()}. */
    Failure oversized(long bytes);

    /** Stores an evidence row. One that passes the allowance is left out and fails the trial. */
    @Override
    void evidence(String event, JsonNode value);

    /** Stores a file for grading, under the same allowance. {@code file} is null for one that was deleted. */
    void keep(String path, @Nullable Path file, @Nullable String change);

    /** As {@link #keep}, for a file of the {@link BaseFolder}. It is the study's own, and takes no allowance. */
    default void keepInBase(String path, @Nullable Path file, @Nullable String change) {}

    /** Gives the other members of the {@link BaseFolder}. */
    default void describeBase(@Nullable String path, @Nullable String unkeptAdded, @Nullable String unkeptChanged) {}

    /** Stores a row about the trial's container. It is Study's own, and takes no allowance. */
    default void containerEvidence(String event, JsonNode value) {}

    /** Stores a container's layer after a goal, and gives its blob. It takes no allowance. */
    default String keepLayer(String goal, Path file) throws IOException {
        throw new IOException("this trial stores no layer");
    }

    /** Runs {@code work} before each goal, off the arm's clock. It throws {@link FailureException} to end the trial there. */
    default void beforeEachGoal(Runnable work) {}

    /** Gives the next goal a deadline besides the study's. {@code source} names where it was set. */
    default void limitNextGoal(long millis, String source) {}

    /** The exchanges that should answer this trial's requests in place of a provider. */
    @Override
    StoredExchanges recording();

    /** Notes that a resumed trial asked for something other than what it had asked before. */
    @Override
    void diverged();
}
