package dev.study.cluster.internal;

import java.util.function.Consumer;

/**
 * What a coordinator needs to reach its workers: the shared store and the work queue.
 *
 * @param build the digest of this process's own code, which a worker's must equal
 * @param notices is told what the user should know while waiting
 */
public record ClusterConnection(ClusterStore store, WorkQueue courier, String build, Consumer<String> notices) {}
