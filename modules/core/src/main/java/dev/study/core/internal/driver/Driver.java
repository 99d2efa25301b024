package dev.study.core.internal.driver;

import dev.study.core.Control;
import dev.study.core.Scenario;
import dev.study.core.internal.dataset.ScenarioCheck;
import dev.study.core.meter.Limits;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/**
 * Runs an arm's trials, such as by calling a model or starting a program. One driver serves all the arm's trials,
 * several at once.
 */
public interface Driver extends ArmIdentity, ScenarioCheck {
    /** Whether trials run one at a time unless the study says otherwise. */
    default boolean prefersOneAtATime() {
        return false;
    }

    /** The model whose pace alone limits this arm's trials, if they keep nothing running while they wait for it. */
    default Optional<String> pacedBy() {
        return Optional.empty();
    }

    /** Whether a trial that made so many calls may have spent where Study does not see, and so is not to be called free. */
    default boolean unmetered(int calls) {
        return false;
    }

    /** The most that a trial of this scenario can spend, for a driver that can tell. */
    default Optional<Limits> worstCase(Scenario scenario) {
        return Optional.empty();
    }

    /** What a trial's first request reserves, and what it is likely to cost. Money is null when no price is known. */
    record FirstRequest(
            long tokens, @Nullable BigDecimal usd, @Nullable BigDecimal likelyUsd) {}

    /** The first request of a trial of this scenario, for a driver that can tell. */
    default Optional<FirstRequest> firstRequest(Scenario scenario) {
        return Optional.empty();
    }

    /**
     * The run that is about to begin. An offline one replays a recording and may open no connection.
     *
     * @param concurrency the most trials at once among the arms that no model paces
     * @param toolCalls has as many permits, so that trials which a model paces do not overload this machine
     */
    record RunContext(boolean offline, int concurrency, Control control, Path result, Semaphore toolCalls) {
        public RunContext(boolean offline, int concurrency, Control control, Path result) {
            this(offline, concurrency, control, result, new Semaphore(concurrency, true));
        }
    }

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
