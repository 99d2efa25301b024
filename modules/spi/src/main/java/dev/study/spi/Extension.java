package dev.study.spi;

/**
 * Something that a jar adds to Study, such as an {@link AssertionKind}, an {@link ArmKind} or a {@link DatasetReader}.
 *
 * <p>The jar lists its classes in {@code META-INF/services/dev.study.spi.Extension}. Each is public and has a
 * constructor without arguments. One instance may serve several studies at once, so it keeps no state.
 */
public interface Extension {
    /** The key that selects an assertion or an arm, or the ending of the files that a dataset reader takes. */
    String name();

    /**
     * Its part of a study file's JSON Schema: a JSON object with the schema of each key that it reads. Study refuses
     * any other key.
     */
    default String schema() {
        return "{}";
    }
}
