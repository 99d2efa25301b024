package dev.study.drivers.internal.worker;

import dev.study.core.Cause;
import dev.study.core.Failure;
import dev.study.core.FailureException;
import dev.study.core.Role;
import dev.study.core.Stop;
import dev.study.core.internal.driver.TrialContext;
import dev.study.core.meter.Ask;
import dev.study.core.meter.Ticket;
import dev.study.core.meter.Usage;
import dev.study.spi.internal.Text;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.NullNode;

/** Handles a worker's requests to its trial's meter and journal. */
final class WorkerRequestHandler implements WorkerConnection.RequestHandler {
    /** The allowance counts values' bytes, and would let empty rows fill the disk. */
    private static final long MOST_EVIDENCE = 100_000;

    /**
     * The thread that asks for a ticket and for those within it. The meter knows by the thread that a wait could never
     * end.
     */
    private static final class AdmissionThread {
        final ExecutorService thread = DaemonThreads.single();
        int users;
    }

    private record HeldTicket(Ticket ticket, AdmissionThread admission) {}

    private final TrialContext trial;
    private final Map<Long, HeldTicket> tickets = new HashMap<>();
    private int waiting;
    private long evidence;
    private boolean closed;

    WorkerRequestHandler(TrialContext trial) {
        this.trial = trial;
    }

    @Override
    public synchronized void handle(JsonNode request, Consumer<@Nullable Failure> reply) {
        if (closed) {
            return;
        }
        try {
            switch (request.path("type").stringValue()) {
                case "admit" -> {
                    admit(request, reply);
                    return;
                }
                case "evidence" -> store(request);
                default -> end(request);
            }
            reply.accept(null);
        } catch (FailureException refused) {
            reply.accept(trial.fail(refused.failure()).failure());
        }
    }

    private void admit(JsonNode request, Consumer<@Nullable Failure> reply) {
        long id = WorkerFrames.count(request, "id");
        Ask ask = Ask.of(
                WorkerFrames.role(request),
                WorkerFrames.count(request, "tokens"),
                WorkerFrames.count(request, "bytes"));
        if (tickets.size() + waiting >= WorkerConnection.MOST_OPEN) {
            throw new WorkerProtocolException("had more than " + WorkerConnection.MOST_OPEN + " tickets open");
        }
        // Another of the worker's threads may just have settled it.
        HeldTicket outer = tickets.get(WorkerFrames.countOrUnknown(request, "within"));
        AdmissionThread admission = outer == null ? new AdmissionThread() : outer.admission();
        admission.users++;
        waiting++;
        admission.thread.execute(() -> reply.accept(awaitAdmission(id, ask, admission)));
    }

    private @Nullable Failure awaitAdmission(long id, Ask ask, AdmissionThread admission) {
        Ticket ticket = null;
        try {
            ticket = trial.admit(ask);
            return null;
        } catch (FailureException refused) {
            return refused.failure();
        } catch (RuntimeException notStored) {
            return trial.fail(Failure.of(Cause.INFRASTRUCTURE, Text.reason(notStored)))
                    .failure();
        } finally {
            admitted(id, ticket, admission);
        }
    }

    private synchronized void admitted(long id, @Nullable Ticket ticket, AdmissionThread admission) {
        waiting--;
        if (ticket == null || closed) {
            leave(admission);
        } else {
            tickets.put(id, new HeldTicket(ticket, admission));
        }
    }

    private static void leave(AdmissionThread admission) {
        if (--admission.users == 0) {
            admission.thread.shutdown();
        }
    }

    private void end(JsonNode request) {
        long id = WorkerFrames.count(request, "ticket");
        HeldTicket open = tickets.get(id);
        if (open == null) {
            throw new WorkerProtocolException(
                    "settled ticket " + id + ", which is not open; a ticket settles exactly once");
        }
        Ticket ticket = open.ticket();
        var usage = new Usage(
                WorkerFrames.countOrUnknown(request, "tokens"),
                WorkerFrames.countOrUnknown(request, "bytes"),
                null,
                null);
        // An earlier failure stands, and may well be the one that the worker is handing back.
        Failure failure = request.path("type").stringValue().equals("fail")
                ? trial.failure()
                        .orElseGet(() -> WorkerFrames.failure(
                                request.path("failure"), ticket.admission().role()))
                : null;
        tickets.remove(id);
        leave(open.admission());
        if (!ticket.open()) {
            throw new WorkerProtocolException("settled ticket " + id + " after its goal had ended");
        }
        if (failure == null) {
            ticket.settle(usage);
        } else {
            ticket.fail(trial.fail(failure).failure(), usage);
        }
    }

    private void store(JsonNode request) {
        String event = WorkerFrames.name(request, "event");
        if (++evidence > MOST_EVIDENCE) {
            throw new FailureException(new Failure(
                    Cause.CAPACITY,
                    Role.AGENT,
                    "Trial evidence rows: a trial may store " + Text.count(MOST_EVIDENCE, "row"),
                    Stop.of("custody", "Trial evidence rows", MOST_EVIDENCE, evidence)));
        }
        boolean failed = trial.failure().isPresent();
        trial.evidence(event, request.has("value") ? request.path("value") : NullNode.getInstance());
        if (!failed && trial.failure().isPresent()) {
            throw new FailureException(trial.failure().get());
        }
    }

    /** Whether the worker has asked for a ticket and has no answer yet. */
    synchronized boolean waiting() {
        return waiting > 0;
    }

    /** From now on the worker cannot touch the trial. The meter charges the tickets that are left. */
    synchronized void close() {
        closed = true;
        tickets.values().forEach(open -> leave(open.admission()));
        tickets.clear();
    }
}
