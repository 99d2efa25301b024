package dev.study.adapter.internal;

import dev.study.adapter.Ticket;
import dev.study.adapter.Trial;
import dev.study.adapter.TrialFailure;
import java.util.Deque;
import java.util.Map;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** The {@link Trial} that an adapter is given. Evidence and admissions go to Study as protocol requests. */
final class ProtocolTrial implements Trial {
    private final ProtocolFrame open;
    private final Map<String, String> environment;
    private final PendingRequests requests;
    private final AtomicBoolean cancelled;
    private final Deque<ProtocolTicket> tickets = new ConcurrentLinkedDeque<>();

    ProtocolTrial(
            ProtocolFrame open, Map<String, String> environment, PendingRequests requests, AtomicBoolean cancelled) {
        this.open = open;
        this.environment = environment;
        this.requests = requests;
        this.cancelled = cancelled;
    }

    @Override
    public String id() {
        return open.text("trial");
    }

    @Override
    public String arm() {
        return open.text("arm");
    }

    @Override
    public @Nullable Object settings() {
        return open.get("settings");
    }

    @Override
    public Map<String, Object> room() {
        return open.part("room").members;
    }

    @Override
    public Map<String, Object> bounds() {
        return open.part("bounds").members;
    }

    @Override
    public Map<String, String> environment() {
        return environment;
    }

    @Override
    public void evidence(String event, @Nullable Object value) {
        requests.ask(request("evidence").with("event", event).with("value", value));
    }

    @Override
    public Ticket admit(String role, long tokens, long bytes) {
        ProtocolFrame request =
                request("admit").with("role", role).with("tokens", tokens).with("bytes", bytes);
        for (ProtocolTicket held : tickets) {
            if (held.asker.equals(Thread.currentThread())) {
                request.with("within", held.id);
            }
        }
        var ticket = new ProtocolTicket(requests.ask(request));
        tickets.add(ticket);
        return ticket;
    }

    @Override
    public boolean cancelled() {
        return cancelled.get();
    }

    private static ProtocolFrame request(String type) {
        return new ProtocolFrame().with("type", type);
    }

    private final class ProtocolTicket implements Ticket {
        private final int id;
        private final Thread asker = Thread.currentThread();

        ProtocolTicket(int id) {
            this.id = id;
        }

        @Override
        public void settle(long tokens, long bytes) {
            end(request("settle").with("tokens", tokens).with("bytes", bytes));
        }

        @Override
        public void fail(TrialFailure failure) {
            end(request("fail").with("failure", PendingRequests.members(failure)));
        }

        @Override
        public void close() {
            if (tickets.contains(this)) {
                end(request("settle").with("tokens", null).with("bytes", null));
            }
        }

        private void end(ProtocolFrame request) {
            tickets.remove(this);
            requests.ask(request.with("ticket", id));
        }
    }
}
