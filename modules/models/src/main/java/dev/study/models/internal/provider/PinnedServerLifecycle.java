package dev.study.models.internal.provider;

import dev.study.core.Exchange;
import dev.study.core.internal.driver.Driver;
import dev.study.core.internal.driver.ModelCallContext;
import dev.study.core.internal.io.SecretRedactor;
import dev.study.models.ollama.MetadataBudget;
import dev.study.models.ollama.OllamaException;
import dev.study.models.ollama.Pins;
import dev.study.models.ollama.Verified;
import java.net.URI;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Checks that a server which Study did not start has the pinned models, before the series and after it. */
final class PinnedServerLifecycle implements ProviderLifecycle {
    private final String name;
    private final URI url;
    private final Map<String, String> headers;
    private final Pins pins;
    private final @Nullable String declaredVersion;
    private final MetadataBudget budget;
    private final SecretRedactor secrets;
    private final ProviderLifecycleSupport support;
    private volatile @Nullable Verified atStart;
    private volatile boolean used;

    PinnedServerLifecycle(
            String name,
            URI url,
            Map<String, String> headers,
            Pins pins,
            @Nullable String declaredVersion,
            MetadataBudget budget,
            SecretRedactor secrets) {
        this.secrets = secrets;
        this.name = name;
        this.url = url;
        this.headers = headers;
        this.pins = pins;
        this.declaredVersion = declaredVersion;
        this.budget = budget;
        this.support = new ProviderLifecycleSupport(name);
    }

    @Override
    public Map<String, String> pins() {
        Map<String, String> named = new TreeMap<>();
        pins.digests().forEach((model, digest) -> named.put(name + "/" + model, digest));
        return named;
    }

    @Override
    public void start(Driver.RunContext run) {
        support.start(run, recorder -> atStart = verify(declaredVersion, run.control()::draining, recorder));
    }

    @Override
    public Map<String, Verified.Model> models() {
        Verified found = atStart;
        return found == null ? Map.of() : found.models();
    }

    @Override
    public Map<String, ?> host() {
        return support.host(atStart);
    }

    @Override
    public void before(ModelCallContext trial) {
        used = true;
        support.during(trial, recorder -> {});
    }

    /** An interrupted run is checked too, since the run that resumes it cannot know what this one ran on. */
    @Override
    public void finish() {
        Verified before = atStart;
        if (support.lastToFinish() && before != null && used) {
            try {
                verify(before.version(), () -> false, exchange -> {});
            } catch (OllamaException e) {
                throw ProviderLifecycleSupport.changed(e)
                        ? support.refusalToSeal(e)
                        : support.refusal(
                                e,
                                ". The pins could not be checked after the run, so it is not sealed: study resume checks them again");
            }
        }
    }

    private Verified verify(@Nullable String version, BooleanSupplier cancelled, Consumer<Exchange> recorder) {
        Runnable guard = () -> {
            if (cancelled.getAsBoolean()) {
                throw new OllamaException(OllamaException.Code.ABORTED, "cancelled while checking the pins");
            }
        };
        return Verified.on(url, headers, pins, version, budget, guard, recorder, secrets::redactError);
    }
}
