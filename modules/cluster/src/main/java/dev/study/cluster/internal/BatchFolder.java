package dev.study.cluster.internal;

import dev.study.core.TrialId;
import dev.study.core.internal.io.DurableFiles;
import dev.study.core.internal.storage.ResultFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * The folder in the shared store for one batch: its list of trials, their inputs, the rows that the worker writes, and
 * the lease and status files.
 */
public record BatchFolder(Path root) {
    /** Its trials, in order. Without this file, the folder is a leftover. */
    Path trialsFile() {
        return root.resolve("trials.json");
    }

    List<TrialId> trials() throws IOException {
        return List.of(SharedJsonFiles.read(trialsFile(), TrialId[].class));
    }

    /** The file of the coordinator's {@link BatchLease}. The worker holds the batch for only as long as it exists. */
    Path leaseFile() {
        return root.resolve("terms.json");
    }

    /** The worker's {@link BatchStatus}. */
    Path status() {
        return root.resolve("status.json");
    }

    /** What the worker needs to know of a trial, beyond the frozen study. */
    public Path input(TrialId trial) {
        return root.resolve(trial + ".json");
    }

    /** The worker's journal segment and blobs, laid out as in a result. */
    public ResultFolder rows() {
        return new ResultFolder(root);
    }

    /** Whether the caller is the first to ask. */
    boolean claim() {
        try {
            Files.createFile(root.resolve("claim"));
            return true;
        } catch (IOException takenOrGone) {
            return false;
        }
    }

    /**
     * Takes the batch from its worker. The coordinator does this and then reads the rows, while a worker stores a row
     * and then asks {@link #held}. So whatever a worker acts on, the coordinator has seen.
     */
    void revoke() throws IOException {
        Files.deleteIfExists(leaseFile());
    }

    /** It opens the file, since a network file system may answer a mere look from its cache. */
    public boolean held() {
        try {
            Files.newInputStream(leaseFile()).close();
            return true;
        } catch (IOException revoked) {
            return false;
        }
    }

    /** Removes it for good, before any of its trials is given to another worker. */
    void retire() throws IOException {
        Files.deleteIfExists(trialsFile());
        DurableFiles.sync(root);
        SharedJsonFiles.discard(root);
    }
}
