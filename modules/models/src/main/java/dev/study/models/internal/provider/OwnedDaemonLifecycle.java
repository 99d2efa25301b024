package dev.study.models.internal.provider;

import dev.study.core.Exchange;
import dev.study.core.FailureException;
import dev.study.core.internal.driver.Driver;
import dev.study.core.internal.driver.ModelCallContext;
import dev.study.models.ollama.DaemonSettings;
import dev.study.models.ollama.OllamaDaemon;
import dev.study.models.ollama.OllamaException;
import dev.study.models.ollama.Receipt;
import dev.study.models.ollama.Verified;
import dev.study.spi.internal.Text;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs a provider's daemon for the length of a series, and checks it before and after each trial. */
final class OwnedDaemonLifecycle implements ProviderLifecycle {
    private final String name;
    private final DaemonSettings settings;
    private final String digest;
    private final boolean unloadsEachTrial;
    private final ProviderLifecycleSupport support;
    private volatile @Nullable OllamaDaemon daemon;
    private volatile @Nullable Receipt receipt;

    /** A change that was found after a trial whose record already blames its arm, and so does not show it. */
    private volatile @Nullable OllamaException unrecorded;

    OwnedDaemonLifecycle(String name, DaemonSettings settings, String digest, boolean unloadsEachTrial) {
        this.name = name;
        this.settings = settings;
        this.digest = digest;
        this.unloadsEachTrial = unloadsEachTrial;
        this.support = new ProviderLifecycleSupport(name);
    }

    @Override
    public Map<String, String> pins() {
        Map<String, String> named = new TreeMap<>(Map.of(name, digest));
        settings.pins().digests().forEach((model, pin) -> named.put(name + "/" + model, pin));
        return named;
    }

    @Override
    public boolean oneAtATime() {
        return unloadsEachTrial;
    }

    @Override
    public Optional<String> refuses(String model) {
        return settings.pins().has(model)
                ? Optional.empty()
                : Optional.of("(model) " + Text.quote(model) + " is not pinned, and an owned daemon serves no other");
    }

    @Override
    public void start(Driver.RunContext run) {
        support.start(run, recorder -> {
            if (unloadsEachTrial && run.concurrency() > 1) {
                throw new OllamaException(
                        OllamaException.Code.INVALID,
                        "unloading before each trial needs a concurrency of 1\n  fix: lower it, or set unload: series in daemon");
            }
            // No trial is running yet, so the first Ctrl-C is enough.
            var ours = new OllamaDaemon(settings).cancelWhen(run.control()::draining);
            daemon = ours;
            receipt = ours.start(recorder);
            if (!unloadsEachTrial) {
                ours.unload(recorder);
            }
            ours.cancelWhen(run.control()::cancelled);
        });
    }

    @Override
    public Map<String, Verified.Model> models() {
        Receipt found = receipt;
        return found == null ? Map.of() : found.models();
    }

    @Override
    public Map<String, ?> host() {
        return support.host(receipt);
    }

    @Override
    public void before(ModelCallContext trial) {
        maintain(trial, (ours, recorder) -> {
            ours.verify(recorder);
            if (unloadsEachTrial) {
                ours.unload(recorder);
            }
        });
    }

    @Override
    public void after(ModelCallContext trial) {
        maintain(trial, OllamaDaemon::verify);
    }

    private void maintain(ModelCallContext trial, BiConsumer<OllamaDaemon, Consumer<Exchange>> work) {
        OllamaDaemon ours = daemon;
        if (ours == null) {
            return;
        }
        try {
            support.during(trial, recorder -> work.accept(ours, recorder));
        } catch (OllamaException e) {
            FailureException standing = support.endSeries(trial, e);
            if (ProviderLifecycleSupport.changed(e) && standing.failure().armsOwn()) {
                unrecorded = e;
            }
            throw standing;
        }
    }

    @Override
    public void requireServing(ModelCallContext trial, boolean justFailed) {
        OllamaDaemon ours = daemon;
        try {
            if (ours != null && justFailed) {
                ours.requireSurvived();
            } else if (ours != null) {
                ours.requireRunning();
            }
        } catch (OllamaException e) {
            throw support.endSeries(trial, e);
        }
    }

    @Override
    public void finish() {
        OllamaDaemon ours = daemon;
        if (!support.lastToFinish() || ours == null) {
            return;
        }
        try {
            ours.close();
        } catch (OllamaException e) {
            throw ProviderLifecycleSupport.changed(e)
                    ? support.refusalToSeal(e)
                    : support.refusal(e, ", so the result is not sealed");
        }
        OllamaException change = unrecorded;
        if (change != null) {
            throw support.refusalToSeal(change);
        }
    }
}
