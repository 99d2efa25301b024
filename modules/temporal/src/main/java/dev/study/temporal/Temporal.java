package dev.study.temporal;

import dev.study.api.Cluster;
import dev.study.cluster.internal.ClusterConnection;
import dev.study.cluster.internal.ClusterStore;
import dev.study.cluster.internal.ClusterWorker;
import dev.study.cluster.internal.JobPlanner;
import dev.study.cluster.internal.JobRuntime;
import dev.study.core.Control;
import dev.study.core.StudyException;
import dev.study.spi.internal.Text;
import dev.study.temporal.internal.TaskQueuePoller;
import dev.study.temporal.internal.TemporalConnection;
import dev.study.temporal.internal.TemporalWorkQueue;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A cluster of Study's workers, reached through a Temporal server and a folder that all its machines share.
 *
 * <pre>{@code
 * try (Temporal temporal = Temporal.connect("localhost:7233", Path.of("/mnt/study"))) {
 *     Report report = Study.from(Path.of("study.yaml")).on(temporal.cluster()).run();
 * }
 * }</pre>
 */
public final class Temporal implements AutoCloseable {
    /** The most trials that one worker runs at once. */
    public static final int MAX_SLOTS = 4096;

    private final TemporalConnection connection;
    private final ClusterStore store;
    private final Map<String, String> environment;
    private final Consumer<String> notices;
    private final JobPlanner planner = JobPlanner.find();
    private @Nullable TemporalWorkQueue queue;

    private record Workers(ClusterConnection connection) implements Cluster, ClusterConnection.Holder {}

    private Temporal(
            TemporalConnection connection,
            ClusterStore store,
            Map<String, String> environment,
            Consumer<String> notices) {
        this.connection = connection;
        this.store = store;
        this.environment = environment;
        this.notices = notices;
    }

    /** Connects with this process's environment, and writes notices to standard error. */
    public static Temporal connect(String address, Path store) {
        return connect(address, store, System.getenv(), notice -> System.err.println(Text.printable(notice)));
    }

    /**
     * @param environment holds Temporal's settings and, for a worker, the providers' keys
     * @param notices is told why work is not moving, such as that there is no worker
     */
    public static Temporal connect(
            String address, Path store, Map<String, String> environment, Consumer<String> notices) {
        ClusterStore shared = ClusterStore.open(store);
        return new Temporal(TemporalConnection.open(address, environment), shared, Map.copyOf(environment), notices);
    }

    /** The workers, for a study or a grading to be run on. */
    public synchronized Cluster cluster() {
        if (queue == null) {
            queue = new TemporalWorkQueue(connection, notices);
        }
        return new Workers(new ClusterConnection(store, queue, planner.build(), notices));
    }

    /** Makes this process a worker that runs so many trials at once, until {@code control} stops it. */
    public void work(int slots, Control control) {
        if (slots < 1 || slots > MAX_SLOTS) {
            throw StudyException.config("a worker has from 1 to " + MAX_SLOTS + " slots");
        }
        JobRuntime.Factory runtimes = planner.runtimes(store, connection.identity(), slots, environment);
        try (ClusterWorker clusterWorker =
                new ClusterWorker(store, connection.identity(), planner.build(), runtimes, control, notices)) {
            new TaskQueuePoller(connection, clusterWorker, slots)
                    .serve(
                            control,
                            () -> notices.accept(
                                    "Worker " + connection.identity() + " is ready, with " + Text.count(slots, "slot")
                                            + " on the task queue " + Text.quote(connection.queue()) + "."));
        }
    }

    @Override
    public synchronized void close() {
        try (connection) {
            if (queue != null) {
                queue.close();
            }
        }
    }
}
