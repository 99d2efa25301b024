package dev.study.core;

import org.jspecify.annotations.Nullable;

/**
 * A file from a trial's working folder.
 *
 * @param path relative to that folder, with forward slashes
 * @param blob the SHA-256 of its bytes, or null when it was deleted
 * @param change {@code added}, {@code edited} or {@code deleted} under {@code keep: changes}, else null
 * @param order its rank from 1 by the time of last writing, which files may share; below 0 for a program or object
 *     that was added before a file of the workspace was put back as it had been; null if deleted or not recorded
 * @param executable null if deleted or not recorded
 */
public record KeptFile(
        String path,
        @Nullable String blob,
        long bytes,
        @Nullable String change,
        @Nullable Integer order,
        @Nullable Boolean executable) {}
