package dev.study.core.internal.cluster;

import java.util.function.Consumer;

/**
 * A coordinator's way to its workers.
 *
 * @param build the digest of this process's own code, which a worker's must equal
 * @param notices is told what the user should know while waiting
 */
public record Site(Store store, Courier courier, String build, Consumer<String> notices) {}
