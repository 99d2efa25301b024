package dev.study.models.internal.provider;

import dev.study.core.Exchange;
import dev.study.core.internal.driver.Driver;
import dev.study.core.internal.driver.Trial;
import dev.study.core.internal.io.Secrets;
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

/** Holds a server that is not ours to its pins, before the series and after it. */
final class PinnedServer implements Upkeep {
    private final String name;
    private final URI url;
    private final Map<String, String> headers;
    private final Pins pins;
    private final MetadataBudget budget;
    private final Secrets secrets;
    private final Maintenance maintenance;
    private volatile @Nullable Verified atStart;
    private volatile boolean used;

    PinnedServer(String name, URI url, Map<String, String> headers, Pins pins, MetadataBudget budget, Secrets secrets) {
        this.secrets = secrets;
        this.name = name;
        this.url = url;
        this.headers = headers;
        this.pins = pins;
        this.budget = budget;
        this.maintenance = new Maintenance(name);
    }

    @Override
    public Map<String, String> pins() {
        Map<String, String> named = new TreeMap<>();
        pins.digests().forEach((model, digest) -> named.put(name + "/" + model, digest));
        return named;
    }

    @Override
    public void start(Driver.Run run) {
        maintenance.start(run, recorder -> atStart = verify(null, run.control()::draining, recorder));
    }

    @Override
    public Map<String, Verified.Model> models() {
        Verified found = atStart;
        return found == null ? Map.of() : found.models();
    }

    @Override
    public Map<String, ?> host() {
        return maintenance.host(atStart);
    }

    @Override
    public void before(Trial trial) {
        used = true;
        maintenance.during(trial, recorder -> {});
    }

    /** An interrupted run is checked too, since the run that resumes it cannot know what this one ran on. */
    @Override
    public void finish() {
        Verified before = atStart;
        if (maintenance.lastToFinish() && before != null && used) {
            try {
                verify(before.version(), () -> false, exchange -> {});
            } catch (OllamaException e) {
                throw Maintenance.changed(e)
                        ? maintenance.spoiled(e)
                        : maintenance.refusal(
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
