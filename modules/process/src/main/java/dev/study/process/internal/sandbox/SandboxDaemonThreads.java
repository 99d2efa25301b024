package dev.study.process.internal.sandbox;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Threads that never keep the JVM alive. */
final class SandboxDaemonThreads {
    private static final ExecutorService THREADS = Executors.newCachedThreadPool(SandboxDaemonThreads::thread);

    private SandboxDaemonThreads() {}

    static void run(Runnable work) {
        THREADS.execute(work);
    }

    static Thread thread(Runnable work) {
        var thread = new Thread(work, "study-sandbox");
        thread.setDaemon(true);
        return thread;
    }
}
