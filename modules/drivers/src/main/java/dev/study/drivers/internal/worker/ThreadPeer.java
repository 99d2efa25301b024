package dev.study.drivers.internal.worker;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.study.adapter.StudyAdapter;
import dev.study.adapter.internal.Worker;
import dev.study.core.internal.io.Text;
import dev.study.models.internal.chain.Listener;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;

/** A worker on a thread of this JVM. A thread cannot be stopped, so one that does not end is cut off and left. */
final class ThreadPeer implements Peer {
    /** The adapter's thread can be interrupted, which would close the journal if that thread wrote to it. */
    private final ExecutorService inbox = Threads.single();

    private final Worker worker;
    private volatile String trace = "";

    private ThreadPeer(Callable<StudyAdapter> adapters, Map<String, String> environment, Listener listener) {
        worker = new Worker(adapters, environment, line -> {
            try {
                inbox.execute(() -> listener.line(line));
            } catch (RejectedExecutionException abandoned) {
                // What it says now is no part of any trial.
            }
        });
    }

    static Peer start(Callable<StudyAdapter> adapters, Map<String, String> environment, Listener listener) {
        var peer = new ThreadPeer(adapters, environment, listener);
        Threads.daemon(() -> peer.worker.serve(peer::keepTrace)).start();
        return peer;
    }

    private void keepTrace(Throwable thrown) {
        var text = new StringWriter();
        thrown.printStackTrace(new PrintWriter(text));
        trace = Text.shorten(text.toString(), 16 << 10);
    }

    @Override
    public void send(byte[] line, Runnable leaving) {
        leaving.run();
        worker.receive(new String(line, UTF_8));
    }

    @Override
    public String stderr() {
        return trace;
    }

    @Override
    public void close() {
        inbox.shutdown();
        worker.end();
    }
}
