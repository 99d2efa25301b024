package dev.study.drivers.internal.worker;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.study.adapter.StudyAdapter;
import dev.study.adapter.internal.AdapterServer;
import dev.study.spi.internal.Text;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;

/**
 * The channel to a worker that runs on a thread of this JVM. A thread cannot be stopped, so one that does not end is
 * disconnected and abandoned.
 */
final class ThreadWorkerChannel implements WorkerChannel {
    /** The adapter's thread can be interrupted, which would close the journal if that thread wrote to it. */
    private final ExecutorService inbox = DaemonThreads.single();

    private final AdapterServer server;
    private volatile String trace = "";

    private ThreadWorkerChannel(Callable<StudyAdapter> adapters, Map<String, String> environment, Listener listener) {
        server = new AdapterServer(adapters, environment, line -> {
            try {
                inbox.execute(() -> listener.line(line));
            } catch (RejectedExecutionException abandoned) {
                // What it says now is no part of any trial.
            }
        });
    }

    static WorkerChannel start(Callable<StudyAdapter> adapters, Map<String, String> environment, Listener listener) {
        var peer = new ThreadWorkerChannel(adapters, environment, listener);
        DaemonThreads.daemon(() -> peer.server.serve(peer::keepTrace)).start();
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
        server.receive(new String(line, UTF_8));
    }

    @Override
    public String stderr() {
        return trace;
    }

    @Override
    public void close() {
        inbox.shutdown();
        server.end();
    }
}
