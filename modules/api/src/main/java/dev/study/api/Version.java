package dev.study.api;

import static java.util.Objects.requireNonNullElse;

/** Study's version. */
public final class Version {
    private Version() {}

    public static String get() {
        return requireNonNullElse(Version.class.getPackage().getImplementationVersion(), "unpackaged");
    }
}
