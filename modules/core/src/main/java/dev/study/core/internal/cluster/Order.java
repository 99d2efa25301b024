package dev.study.core.internal.cluster;

/**
 * All that a queue learns of a batch: where in the store it lies.
 *
 * @param build the digest of the coordinator's own code
 */
public record Order(String build, String result, String job, int batch) {}
