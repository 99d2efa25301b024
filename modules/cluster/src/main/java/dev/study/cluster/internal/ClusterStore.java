package dev.study.cluster.internal;

import dev.study.core.StudyException;
import dev.study.core.internal.storage.ClusterOutputNames;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Pattern;

/** The folder that a cluster's machines share. Nothing in it names a path outside, so each may mount it anywhere. */
public record ClusterStore(Path root) {
    private static final Pattern NAME = Pattern.compile("\\w[\\w-]{0,99}");

    /** The folder must exist: one that was made here might be a mount point with nothing mounted. */
    public static ClusterStore open(Path folder) {
        if (!Files.isDirectory(folder)) {
            throw StudyException.config("the store " + Text.quote(folder.toString())
                    + " is not a folder\n  fix: make or mount one that the coordinator and every worker can write to");
        }
        var store = new ClusterStore(folder.toAbsolutePath().normalize());
        try {
            if (!Files.exists(folder.resolve(ClusterOutputNames.STORE_MARKER))) {
                Files.writeString(
                        folder.resolve(ClusterOutputNames.STORE_MARKER),
                        "Study's coordinators and workers share this folder.\n");
            }
        } catch (IOException e) {
            throw store.unusable(e);
        }
        return store;
    }

    /** Returns when the file system has answered, whatever it says. It opens a file, since a look may be cached. */
    void probe() {
        SharedJsonFiles.peek(root.resolve(ClusterOutputNames.STORE_MARKER), String.class);
    }

    public Path result(String id) {
        return child(root, id);
    }

    /** Where the study is frozen for a result's trials. */
    public Path closure(String result) {
        return result(result).resolve("closure");
    }

    public JobFolder job(String result, String job) {
        return new JobFolder(result, child(result(result), job));
    }

    public JobFolder newJob(String result) {
        return job(
                result,
                "job-" + HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong(), 12));
    }

    public StudyException unusable(IOException cause) {
        return StudyException.custody("cannot use the store " + root + ": " + Text.reason(cause));
    }

    private static Path child(Path parent, String name) {
        if (!NAME.matcher(name).matches()) {
            throw StudyException.custody(Text.quote(name) + " cannot name a folder in the store");
        }
        return parent.resolve(name);
    }
}
