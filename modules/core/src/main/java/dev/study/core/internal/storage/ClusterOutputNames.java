package dev.study.core.internal.storage;

/** The names by which other modules recognise what a cluster wrote. */
public final class ClusterOutputNames {
    /** The file that marks a folder as a cluster's store. */
    public static final String STORE_MARKER = "study-store.txt";

    /** The member of a manifest's {@code host} that says that the result ran on a cluster. */
    public static final String HOST_KEY = "cluster";

    private ClusterOutputNames() {}
}
