package dev.study.cli;

import dev.study.core.StudyException;
import dev.study.temporal.Temporal;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * Connects to the Temporal server that {@link ClusterOptions} names. It is a class of its own because the argument
 * parser loads every type that an options class mentions, and Temporal should load only when it is used.
 */
final class TemporalConnector {
    private TemporalConnector() {}

    static Temporal to(ClusterOptions cluster, CommandContext terminal) {
        if (cluster.address == null || cluster.store == null) {
            throw StudyException.config("a cluster needs both --temporal HOST:PORT and --store DIR");
        }
        Map<String, String> environment = new HashMap<>(terminal.environment());
        Optional.ofNullable(cluster.namespace).ifPresent(name -> environment.put("TEMPORAL_NAMESPACE", name));
        Optional.ofNullable(cluster.queue).ifPresent(name -> environment.put("TEMPORAL_TASK_QUEUE", name));
        return Temporal.connect(cluster.address, terminal.path(cluster.store), environment, terminal::notice);
    }
}
