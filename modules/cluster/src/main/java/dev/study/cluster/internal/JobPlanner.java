package dev.study.cluster.internal;

import dev.study.core.StudyException;
import java.util.Map;
import java.util.ServiceLoader;

/** What a cluster needs from the module that plans studies. That module depends on this one, so it is a service. */
public interface JobPlanner {
    static JobPlanner find() {
        return ServiceLoader.load(JobPlanner.class, JobPlanner.class.getClassLoader())
                .findFirst()
                .orElseThrow(
                        () -> StudyException.fault("study-api, or its META-INF/services, is not on the class path"));
    }

    /** The digest of Study's own code, which a coordinator and its workers must share. */
    String build();

    /** Prepares the worker of this name for each job that it is sent. */
    JobRuntime.Factory runtimes(ClusterStore store, String worker, int slots, Map<String, String> environment);
}
