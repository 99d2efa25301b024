package dev.study.models.internal.provider;

import dev.study.core.internal.driver.Driver;
import dev.study.core.internal.driver.ModelCallContext;
import dev.study.models.ollama.Pins;
import dev.study.models.ollama.Verified;
import java.util.Map;
import java.util.Optional;

/**
 * The steps that keep a provider as it was declared during a run: starting it, checking it around each trial and
 * stopping it. All the arms on the provider share one.
 */
public interface ProviderLifecycle {
    /** For a provider with no pins and no daemon, which is asked nothing. */
    ProviderLifecycle NONE = new ProviderLifecycle() {};

    /** The pinned digests, by the name of the daemon or model. */
    default Map<String, String> pins() {
        return Map.of();
    }

    /** Whether trials on it cannot overlap. */
    default boolean oneAtATime() {
        return false;
    }

    /** Why it takes no request for this model, if it does not. */
    default Optional<String> refuses(String model) {
        return Optional.empty();
    }

    /** Each arm calls it, and the first does the work. Throws {@link StudyException} to refuse the run. */
    default void start(Driver.RunContext run) {}

    /** What the start found of each pinned model, by its canonical name. */
    default Map<String, Verified.Model> models() {
        return Map.of();
    }

    /** What the start found, for the manifest. */
    default Map<String, ?> host() {
        return Map.of();
    }

    /** Throws {@link FailureException} unless the provider is fit for the trial. */
    default void before(ModelCallContext trial) {}

    /** Throws {@link FailureException} if the provider was not as declared to the trial's end. */
    default void after(ModelCallContext trial) {}

    /** Throws {@link FailureException} if a request must not go to the provider's address any more. */
    default void requireServing(ModelCallContext trial, boolean justFailed) {}

    /** Each arm that called {@link #start} calls it, and the last does the work. Throws {@link StudyException}. */
    default void finish() {}

    /** Why a context is refused, when it is above the model's own: Ollama would silently use the smaller. */
    default Optional<String> exceeds(String model, long context) {
        if (context == 0) {
            return Optional.empty();
        }
        return Optional.ofNullable(models().get(Pins.canonical(model)))
                .map(Verified.Model::context)
                .filter(own -> context > own)
                .map(own -> "(model) a context of %d tokens is above the %d that %s has (room.context)"
                        .formatted(context, own, model));
    }
}
