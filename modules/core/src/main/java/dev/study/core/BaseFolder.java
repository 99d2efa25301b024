package dev.study.core;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What lies between an arm's workspace and a trial's changes, under {@code keep: changes}. Grading needs it to lay the
 * working folder out as the trial left it.
 *
 * @param files the work of {@code setup}, and what the trial wrote without changing its bytes. A link here may lead to
 *     a file
 * @param path where the working folder was, if one of those files names it
 * @param unkeptAdded the first path that is not in the workspace and could not be stored
 * @param unkeptChanged the first that is in the workspace and could not be stored
 */
public record BaseFolder(
        List<KeptFile> files,
        @Nullable String path,
        @Nullable String unkeptAdded,
        @Nullable String unkeptChanged) {
    public BaseFolder {
        files = List.copyOf(files);
    }
}
