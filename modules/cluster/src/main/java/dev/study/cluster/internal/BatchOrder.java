package dev.study.cluster.internal;

/**
 * The queue message that tells a worker where in the store a batch lies. The queue learns nothing else of the batch.
 *
 * @param build the digest of the coordinator's own code
 */
public record BatchOrder(String build, String result, String job, int batch) {}
