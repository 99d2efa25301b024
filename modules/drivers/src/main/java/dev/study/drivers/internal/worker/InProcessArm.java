package dev.study.drivers.internal.worker;

import dev.study.adapter.StudyAdapter;
import java.util.Locale;
import java.util.concurrent.Callable;

/**
 * An arm that an embedding program passed as an object.
 *
 * @param origin the class of that object
 */
public record InProcessArm(Form form, Class<?> origin, Callable<StudyAdapter> adapters) {
    /** The key that stands for it in a declaration. Its value is the form. */
    public static final String KEY = "inProcess";

    /** What was passed. */
    public enum Form {
        FUNCTION,
        /** One adapter for all trials. */
        INSTANCE,
        SUPPLIER;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }
}
