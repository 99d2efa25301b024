package dev.study.core.internal.io;

import static java.util.Objects.requireNonNullElse;

/** Study's version. */
public final class StudyVersion {
    private StudyVersion() {}

    public static String get() {
        return requireNonNullElse(StudyVersion.class.getPackage().getImplementationVersion(), "unpackaged");
    }
}
