package dev.study.cli;

import dev.study.core.StudyException;
import dev.study.temporal.Temporal;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** The part of {@link ClusterOptions} that names Temporal, which the parser would load in looking for options. */
final class Connecting {
    private Connecting() {}

    static Temporal to(ClusterOptions cluster, Terminal terminal) {
        if (cluster.address == null || cluster.store == null) {
            throw StudyException.config("a cluster needs both --temporal HOST:PORT and --store DIR");
        }
        Map<String, String> environment = new HashMap<>(terminal.environment());
        Optional.ofNullable(cluster.namespace).ifPresent(name -> environment.put("TEMPORAL_NAMESPACE", name));
        Optional.ofNullable(cluster.queue).ifPresent(name -> environment.put("TEMPORAL_TASK_QUEUE", name));
        return Temporal.connect(cluster.address, terminal.path(cluster.store), environment, terminal::notice);
    }
}
