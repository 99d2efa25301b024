package dev.study.core.internal.cluster;

import dev.study.core.TrialId;
import dev.study.core.internal.custody.ResultFolder;
import dev.study.core.internal.io.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Some trials for one worker's slot, with what goes in, what comes out, and what the two sides say meanwhile. */
public record BatchFolder(Path root) {
    /** Its trials, in order. Without this file, the folder is a leftover. */
    Path list() {
        return root.resolve("trials.json");
    }

    List<TrialId> trials() throws IOException {
        return List.of(Notes.read(list(), TrialId[].class));
    }

    /** The coordinator's {@link Terms}. The worker holds the batch for only as long as this file is there. */
    Path terms() {
        return root.resolve("terms.json");
    }

    /** The worker's {@link Status}. */
    Path status() {
        return root.resolve("status.json");
    }

    /** What the worker needs to know of a trial, beyond the frozen study. */
    public Path input(TrialId trial) {
        return root.resolve(trial + ".json");
    }

    /** Its segment and blobs lie as a result's do. */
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
        Files.deleteIfExists(terms());
    }

    /** It opens the file, since a network file system may answer a mere look from its cache. */
    public boolean held() {
        try {
            Files.newInputStream(terms()).close();
            return true;
        } catch (IOException revoked) {
            return false;
        }
    }

    /** Removes it for good, before any of its trials is given to another worker. */
    void retire() throws IOException {
        Files.deleteIfExists(list());
        Disk.sync(root);
        Notes.discard(root);
    }
}
