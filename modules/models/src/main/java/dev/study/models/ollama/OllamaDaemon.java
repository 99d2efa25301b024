package dev.study.models.ollama;

import static java.util.Objects.requireNonNull;

import dev.study.core.Exchange;
import dev.study.models.ollama.OllamaException.Code;
import dev.study.process.internal.ChildProcess;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * An Ollama daemon that this program starts, verifies and stops. It is used once: a stopped daemon does not restart.
 * Any thread may call it, and every refusal is an {@link OllamaException}.
 */
public final class OllamaDaemon implements AutoCloseable {
    private static final Duration LONGEST_UNLOAD = Duration.ofSeconds(30);

    /** A dying process drops its connections a moment before it can be seen to have ended. */
    private static final Duration DYING = Duration.ofMillis(200);

    /** A step of the lifecycle that has been taken. */
    public enum Event {
        LAUNCHED,
        VERIFIED,
        UNLOADED,
        STOPPED
    }

    private final DaemonSettings settings;
    private final Predicate<ChildProcess> kill;
    private final List<Consumer<Event>> listeners = new CopyOnWriteArrayList<>();
    private volatile BooleanSupplier cancelled = () -> false;
    private volatile @Nullable DaemonProcess process;
    private volatile boolean stopping;
    private boolean started;
    private boolean ready;
    private boolean stopped;
    private boolean telling;

    /** Checks the settings and does no I/O. */
    public OllamaDaemon(DaemonSettings settings) {
        this(settings, ChildProcess::stop);
    }

    OllamaDaemon(DaemonSettings settings, Predicate<ChildProcess> kill) {
        this.settings = settings.checked();
        this.kill = kill;
    }

    /** Adds a listener. What it throws is dropped, and its own calls to start, verify, unload or stop are refused. */
    public OllamaDaemon listen(Consumer<Event> listener) {
        listeners.add(listener);
        return this;
    }

    /** While {@code condition} holds, a start, check or unload gives up. So it does when its thread is interrupted. */
    public OllamaDaemon cancelWhen(BooleanSupplier condition) {
        cancelled = condition;
        return this;
    }

    public URI url() {
        return settings.url();
    }

    /** Launches and verifies the daemon. If that fails, nothing is left running. */
    public Receipt start() {
        return start(exchange -> {});
    }

    /** As {@link #start()}, and hands {@code recorder} the exact bytes of each call. */
    public synchronized Receipt start(Consumer<Exchange> recorder) {
        requireOutsideListener();
        if (started || stopping) {
            throw new OllamaException(
                    Code.STATE, stopping ? "a stopped daemon does not restart" : "the daemon was already started");
        }
        started = true;
        try {
            Receipt receipt = launch(recorder);
            ready = true;
            tell(Event.VERIFIED);
            return receipt;
        } finally {
            if (!ready) {
                close();
            }
        }
    }

    private Receipt launch(Consumer<Exchange> recorder) {
        String digest = requireNonNull(settings.digest);
        requireWanted();
        DaemonExecutableCheck.requireDigest(
                requireNonNull(settings.executable), digest, "is not the declared executable");
        requireWanted();
        DaemonProcess launched = DaemonProcess.launch(settings);
        process = launched;
        tell(Event.LAUNCHED);
        var calls = calls(launched.within(settings.readiness, this::guard), recorder);
        Verified verified = blamingDeath(() -> OllamaMetadataChecks.pins(
                calls,
                settings.pins,
                OllamaMetadataChecks.version(launched.awaitVersion(calls, settings.readiness), settings.version)));
        return new Receipt(
                url().toString(),
                launched.pid(),
                digest,
                verified.version(),
                verified.models(),
                Instant.now().toString());
    }

    /** Compares the version and every pin again. */
    public Verified verify() {
        return verify(exchange -> {});
    }

    public synchronized Verified verify(Consumer<Exchange> recorder) {
        requireReady();
        var calls = calls(this::guard, recorder);
        Verified verified = blamingDeath(() -> OllamaMetadataChecks.pins(
                calls,
                settings.pins,
                OllamaMetadataChecks.version(calls.get(OllamaMetadataChecks.VERSION), settings.version)));
        tell(Event.VERIFIED);
        return verified;
    }

    /** Unloads every pinned model, and waits until it is gone. */
    public void unload() {
        unload(exchange -> {});
    }

    public synchronized void unload(Consumer<Exchange> recorder) {
        requireReady();
        Duration patience = Collections.min(List.of(settings.readiness, LONGEST_UNLOAD));
        blamingDeath(() -> {
            OllamaMetadataChecks.unload(calls(this::guard, recorder), settings.pins, patience);
            return true;
        });
        tell(Event.UNLOADED);
    }

    /** Throws unless our own process still runs. Call it before a request, since a stranger may take a dead one's port. */
    public void requireRunning() {
        running().requireAlive(Duration.ZERO);
    }

    /** As {@link #requireRunning()}, after a request has failed: it waits a moment for a daemon that is dying. */
    public void requireSurvived() {
        running().requireAlive(DYING);
    }

    /** Stops the daemon and its runners, confirms that, and hashes the executable again. A second call does nothing. */
    @Override
    public void close() {
        if (Thread.holdsLock(this)) {
            requireOutsideListener();
        }
        stopping = true; // makes a call on another thread give up the lock
        synchronized (this) {
            DaemonProcess launched = process;
            if (stopped || launched == null) {
                return;
            }
            stopped = true;
            try {
                launched.stop(settings, kill);
            } catch (OllamaException unconfirmed) {
                // A changed executable spoils the evidence, so it is the failure to give if there are both.
                requireUnchanged(", and " + unconfirmed.getMessage());
                throw unconfirmed;
            }
            tell(Event.STOPPED);
            requireUnchanged("");
        }
    }

    private void requireUnchanged(String besides) {
        DaemonExecutableCheck.requireDigest(
                requireNonNull(settings.executable),
                requireNonNull(settings.digest),
                "changed while it was in use" + besides);
    }

    private OllamaMetadataClient calls(Runnable guard, Consumer<Exchange> recorder) {
        return new OllamaMetadataClient(url(), Map.of(), settings.budget, guard, recorder, text -> text);
    }

    private <T> T blamingDeath(Supplier<T> work) {
        try {
            return work.get();
        } catch (OllamaException e) {
            if (e.code() == Code.METADATA) {
                requireNonNull(process).requireAlive(DYING);
            }
            throw e;
        }
    }

    private void guard() {
        requireWanted();
        requireNonNull(process).requireAlive(Duration.ZERO);
    }

    private void requireWanted() {
        if (stopping || cancelled.getAsBoolean() || Thread.currentThread().isInterrupted()) {
            throw new OllamaException(Code.ABORTED, "cancelled while waiting for the daemon");
        }
    }

    private DaemonProcess running() {
        DaemonProcess launched = process;
        if (launched == null || stopping) {
            throw new OllamaException(Code.STATE, stopping ? "the daemon was stopped" : "the daemon was not started");
        }
        return launched;
    }

    private void requireReady() {
        requireOutsideListener();
        running();
    }

    private void requireOutsideListener() {
        if (telling) {
            throw new OllamaException(Code.STATE, "a listener cannot drive the lifecycle");
        }
    }

    private void tell(Event event) {
        telling = true;
        for (Consumer<Event> listener : listeners) {
            try {
                listener.accept(event);
            } catch (Throwable thrown) {
                System.getLogger(OllamaDaemon.class.getName())
                        .log(System.Logger.Level.DEBUG, "a listener failed", thrown);
            }
        }
        telling = false;
    }
}
