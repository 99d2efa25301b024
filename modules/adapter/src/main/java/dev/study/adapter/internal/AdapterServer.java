package dev.study.adapter.internal;

import static java.util.Objects.requireNonNull;

import dev.study.adapter.Goal;
import dev.study.adapter.GradeRequest;
import dev.study.adapter.StudyAdapter;
import dev.study.adapter.Trial;
import dev.study.adapter.TrialFailure;
import java.lang.reflect.InvocationTargetException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Answers Study's protocol requests by calling an adapter. One thread gives it frames, and another
 * {@link #serve serves} them.
 */
public final class AdapterServer {
    private final Callable<StudyAdapter> adapters;
    private final Map<String, String> environment;
    private final PendingRequests requests;
    private final BlockingQueue<ProtocolFrame> inbox = new LinkedBlockingQueue<>();
    private final AtomicBoolean cancelled = new AtomicBoolean();
    private @Nullable Thread busy;
    private @Nullable StudyAdapter adapter;
    private @Nullable Trial trial;

    /** {@code out} takes each frame, without a line feed. */
    public AdapterServer(Callable<StudyAdapter> adapters, Map<String, String> environment, Consumer<byte[]> out) {
        this.adapters = adapters;
        this.environment = environment;
        this.requests = new PendingRequests(out);
    }

    /** Takes a line from Study. It does not block. */
    public void receive(String line) {
        ProtocolFrame frame = ProtocolFrame.parse(line);
        switch (frame.text("type")) {
            case "answer" -> requests.answered(frame);
            case "cancel" -> cancel();
            default -> inbox.add(frame);
        }
    }

    /** Says that Study is no longer listening. */
    public void end() {
        requests.end();
        cancel();
        inbox.add(new ProtocolFrame());
    }

    /** Answers requests until {@code close} or {@link #end()}. {@code crashes} hears of what the adapter throws. */
    public void serve(Consumer<Throwable> crashes) {
        for (ProtocolFrame request = next(); !request.members.isEmpty(); request = next()) {
            requests.send(answer(request, crashes));
            if (request.text("type").equals("close")) {
                return;
            }
        }
    }

    private ProtocolFrame next() {
        while (true) {
            try {
                return inbox.take();
            } catch (InterruptedException meantForTheAdapter) {
                // The interrupt was meant for an adapter call that has already returned.
            }
        }
    }

    private synchronized void cancel() {
        if (!cancelled.getAndSet(true) && busy != null) {
            busy.interrupt();
        }
    }

    private synchronized void busy(@Nullable Thread thread) {
        busy = thread;
    }

    private byte[] answer(ProtocolFrame request, Consumer<Throwable> crashes) {
        busy(Thread.currentThread());
        try {
            return outcome(request).bytes();
        } catch (Throwable thrown) {
            crashes.accept(thrown);
            return failed(request, new TrialFailure("crash", describe(thrown))).bytes();
        } finally {
            busy(null);
        }
    }

    private ProtocolFrame outcome(ProtocolFrame request) throws Exception {
        try {
            return answerTo(request).with("value", handle(request));
        } catch (TrialFailure stated) {
            return failed(request, stated);
        }
    }

    private static ProtocolFrame failed(ProtocolFrame request, TrialFailure failure) {
        ProtocolFrame answer = answerTo(request).with("failure", PendingRequests.members(failure));
        return failure.partial() == null ? answer : answer.with("partial", failure.partial());
    }

    private static ProtocolFrame answerTo(ProtocolFrame request) {
        return new ProtocolFrame().with("type", "answer").with("id", request.id());
    }

    /** A linkage error names a class, and only its cause says why that could not be loaded. */
    private static String describe(Throwable thrown) {
        boolean wrapper = thrown instanceof LinkageError || thrown instanceof InvocationTargetException;
        return wrapper && thrown.getCause() != null ? describe(thrown.getCause()) : thrown.toString();
    }

    private @Nullable Object handle(ProtocolFrame request) throws Exception {
        switch (request.text("type")) {
            case "open" -> {
                trial = new ProtocolTrial(request, environment, requests, cancelled);
                adapter = adapters.call();
                adapter.open(trial);
            }
            case "execute" -> {
                return requireNonNull(adapter)
                        .execute(new Goal(request.text("goal"), request.get("input")), requireNonNull(trial));
            }
            case "close" -> {
                if (adapter != null) {
                    adapter.close(requireNonNull(trial));
                }
            }
            case "validate" -> {
                return validate(request);
            }
            case "grade" -> {
                return adapters.call().grade(gradeRequest(request));
            }
            default -> throw new IllegalArgumentException("unknown request " + request.text("type"));
        }
        return null;
    }

    private List<List<String>> validate(ProtocolFrame request) throws Exception {
        StudyAdapter validator = adapters.call();
        List<List<String>> mistakes = new ArrayList<>();
        for (ProtocolFrame declaration : parts(request, "declarations")) {
            mistakes.add(validator.validate(declaration.text("kind"), declaration.get("value")));
        }
        return mistakes;
    }

    private static GradeRequest gradeRequest(ProtocolFrame request) {
        List<GradeRequest.Evidence> evidence = new ArrayList<>();
        for (ProtocolFrame row : parts(request, "evidence")) {
            evidence.add(new GradeRequest.Evidence(
                    row.text("reference"), row.text("event"), (String) row.get("goal"), row.get("value")));
        }
        Map<String, String> files = new LinkedHashMap<>();
        request.part("files").members.forEach((path, place) -> files.put(path, (String) place));
        return new GradeRequest(
                request.text("criterion"),
                request.get("assertion"),
                request.text("goal"),
                request.get("output"),
                request.get("failure") == null ? null : request.part("failure").members,
                request.part("scenario").members,
                request.part("attempt").members,
                evidence,
                files);
    }

    private static List<ProtocolFrame> parts(ProtocolFrame request, String key) {
        return ((List<?>) requireNonNull(request.get(key)))
                .stream().map(ProtocolFrame::of).toList();
    }
}
