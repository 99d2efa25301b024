package dev.study.models.internal.provider;

import dev.study.core.Cause;
import dev.study.core.Exchange;
import dev.study.core.Failure;
import dev.study.core.FailureException;
import dev.study.core.Role;
import dev.study.core.StudyException;
import dev.study.core.internal.driver.Driver;
import dev.study.core.internal.driver.ModelCallContext;
import dev.study.models.ollama.OllamaException;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The bookkeeping that both kinds of {@link ProviderLifecycle} share: it counts the arms that use the provider, records
 * its metadata exchanges and translates its errors.
 */
final class ProviderLifecycleSupport {
    private final String provider;
    private final Queue<Exchange> beforeAnyTrial = new ConcurrentLinkedQueue<>();
    private int users;

    ProviderLifecycleSupport(String provider) {
        this.provider = provider;
    }

    /** Runs {@code work} for the first arm to start, unless the run is offline. */
    void start(Driver.RunContext run, Consumer<Consumer<Exchange>> work) {
        if (users++ == 0 && !run.offline()) {
            try {
                work.accept(beforeAnyTrial::add);
            } catch (OllamaException e) {
                throw refusal(e, "");
            }
        }
    }

    /** Whether the arm that finishes now is the last. */
    boolean lastToFinish() {
        return users > 0 && --users == 0;
    }

    /** Runs {@code work} off a trial's clocks, and records its exchanges after those of the start, if none has yet. */
    void during(ModelCallContext trial, Consumer<Consumer<Exchange>> work) {
        Consumer<Exchange> recorder = exchange -> trial.recordMetadata(exchange.from(provider));
        for (Exchange early = beforeAnyTrial.poll(); early != null; early = beforeAnyTrial.poll()) {
            recorder.accept(early);
        }
        trial.offTheClock(() -> work.accept(recorder));
    }

    FailureException endSeries(ModelCallContext trial, OllamaException e) {
        Cause cause = e.code() == OllamaException.Code.ABORTED
                ? Cause.INTERRUPTED
                : e.stop().isPresent() ? Cause.CAPACITY : Cause.INFRASTRUCTURE;
        return trial.endSeries(
                new Failure(cause, Role.METADATA, message(e), e.stop().orElse(null)));
    }

    StudyException refusal(OllamaException e, String consequence) {
        StudyException.Code code = e.code() == OllamaException.Code.INVALID
                ? StudyException.Code.CONFIG
                : e.stop().isPresent() ? StudyException.Code.CAPACITY : StudyException.Code.FAULT;
        return new StudyException(
                code,
                message(e) + consequence,
                e.code() == OllamaException.Code.ABORTED ? new CancellationException() : e);
    }

    /** The refusal to seal trials that may have run on something other than what was declared. */
    StudyException refusalToSeal(OllamaException e) {
        return StudyException.evidence(message(e)
                + ". Trials may have run on something other than was declared, so the result cannot be sealed");
    }

    static boolean changed(OllamaException e) {
        return Set.of(OllamaException.Code.MODEL, OllamaException.Code.VERSION, OllamaException.Code.DIGEST)
                .contains(e.code());
    }

    Map<String, ?> host(@Nullable Object receipt) {
        return receipt == null ? Map.of() : Map.of("provider:" + provider, receipt);
    }

    String message(OllamaException e) {
        return "provider " + provider + ": " + e.getMessage();
    }
}
