package dev.study.temporal;

import dev.study.api.Cluster;
import dev.study.core.Control;
import dev.study.core.StudyException;
import dev.study.core.internal.cluster.Store;
import dev.study.core.internal.cluster.Workshop;
import dev.study.core.internal.io.Text;
import dev.study.temporal.internal.Link;
import dev.study.temporal.internal.Poller;
import dev.study.temporal.internal.TemporalCourier;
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

    private final Link link;
    private final Store store;
    private final Map<String, String> environment;
    private final Consumer<String> notices;
    private @Nullable TemporalCourier courier;

    private Temporal(Link link, Store store, Map<String, String> environment, Consumer<String> notices) {
        this.link = link;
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
        Store shared = Store.open(store);
        return new Temporal(Link.open(address, environment), shared, Map.copyOf(environment), notices);
    }

    /** The workers, for a study or a grading to be run on. */
    public synchronized Cluster cluster() {
        if (courier == null) {
            courier = new TemporalCourier(link, notices);
        }
        return new Cluster(store, courier, notices);
    }

    /** Makes this process a worker that runs so many trials at once, until {@code control} stops it. */
    public void work(int slots, Control control) {
        if (slots < 1 || slots > MAX_SLOTS) {
            throw StudyException.config("a worker has from 1 to " + MAX_SLOTS + " slots");
        }
        try (Workshop workshop = Cluster.workshop(store, link.identity(), slots, environment, control, notices)) {
            new Poller(link, workshop, slots)
                    .serve(
                            control,
                            () -> notices.accept(
                                    "Worker " + link.identity() + " is ready, with " + Text.count(slots, "slot")
                                            + " on the task queue " + Text.quote(link.queue()) + "."));
        }
    }

    @Override
    public synchronized void close() {
        try (link) {
            if (courier != null) {
                courier.close();
            }
        }
    }
}
