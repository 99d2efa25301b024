package dev.study.core;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A file, an empty folder or a link to a folder, from a trial's working folder.
 *
 * @param path relative to that folder, with forward slashes
 * @param blob the SHA-256 of its bytes, or null when it was deleted or is no file
 * @param change {@code added}, {@code edited} or {@code deleted} under {@code keep: changes}, else null. For
 *     what is no file, {@link #FOLDER}, or {@link #LINK_TO} and a relative path
 * @param order its rank from 1 by the time of last writing, which files may share; null if deleted or not recorded.
 *     Format 1 may have one below 0, for a file that is older than the workspace
 * @param executable null if deleted or not recorded
 */
public record KeptFile(
        String path,
        @Nullable String blob,
        long bytes,
        @Nullable String change,
        @Nullable Integer order,
        @Nullable Boolean executable) {
    public static final String FOLDER = "folder";
    public static final String LINK_TO = "link to ";

    public boolean folder() {
        return FOLDER.equals(change);
    }

    /** The folder that it leads to, if it is a link. */
    public Optional<String> link() {
        return Optional.ofNullable(change)
                .filter(text -> text.startsWith(LINK_TO))
                .map(text -> text.substring(LINK_TO.length()));
    }
}
