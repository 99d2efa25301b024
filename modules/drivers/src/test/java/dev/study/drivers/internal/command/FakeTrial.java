package dev.study.drivers.internal.command;

import dev.study.core.Cause;
import dev.study.core.Evidence;
import dev.study.core.Exchange;
import dev.study.core.Failure;
import dev.study.core.FailureException;
import dev.study.core.TrialId;
import dev.study.core.internal.dataset.RowFields;
import dev.study.core.internal.driver.StoredExchanges;
import dev.study.core.internal.driver.TrialContext;
import dev.study.core.internal.io.Json;
import dev.study.core.meter.Ask;
import dev.study.core.meter.Bounds;
import dev.study.core.meter.Ticket;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** Notes what a driver does in its trial. */
final class FakeTrial implements TrialContext {
    final List<Evidence> evidence = new ArrayList<>();
    final List<String> kept = new ArrayList<>();
    long room = 1 << 20;
    boolean seriesEnded;

    private final JsonNode row;
    private final List<Runnable> onStop = new ArrayList<>();
    private Failure failure;

    FakeTrial(String row) {
        this.row = Json.parse(row);
    }

    @Override
    public TrialId id() {
        return new TrialId(1, 2, 3);
    }

    @Override
    public String arm() {
        return "mine";
    }

    @Override
    public JsonNode field(String name) {
        return RowFields.find(row, name);
    }

    @Override
    public long productRoom() {
        return room;
    }

    @Override
    public Failure oversized(long bytes) {
        return Failure.of(Cause.CAPACITY, "oversized");
    }

    @Override
    public void evidence(String event, JsonNode value) {
        evidence.add(new Evidence(event, null, value));
    }

    @Override
    public void keep(String path, Path file, String change) {
        try {
            kept.add((change == null ? "" : change + " ")
                    + path
                    + (file == null ? "" : "=" + Files.readString(file).strip()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public synchronized FailureException fail(Failure first) {
        if (failure == null) {
            failure = first;
            onStop.forEach(Runnable::run);
        }
        return new FailureException(failure);
    }

    @Override
    public FailureException endSeries(Failure first) {
        seriesEnded = true;
        return fail(first);
    }

    @Override
    public synchronized Optional<Failure> failure() {
        return Optional.ofNullable(failure);
    }

    @Override
    public synchronized Subscription onStop(Runnable action) {
        onStop.add(action);
        if (failure != null) {
            action.run();
        }
        return () -> {
            synchronized (this) {
                onStop.remove(action);
            }
        };
    }

    @Override
    public Subscription onAbort(Runnable action) {
        return () -> {};
    }

    @Override
    public Optional<String> goal() {
        throw new UnsupportedOperationException();
    }

    @Override
    public long timeLeft() {
        throw new UnsupportedOperationException();
    }

    @Override
    public void ifLastGoal(Runnable check) {
        check.run();
    }

    @Override
    public Bounds bounds() {
        throw new UnsupportedOperationException();
    }

    @Override
    public Ticket admit(Ask ask) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void record(Exchange exchange) {
        throw new UnsupportedOperationException();
    }

    @Override
    public StoredExchanges recording() {
        throw new UnsupportedOperationException();
    }

    @Override
    public void diverged() {
        throw new UnsupportedOperationException();
    }
}
