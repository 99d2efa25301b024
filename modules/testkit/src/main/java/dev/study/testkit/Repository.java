package dev.study.testkit;

import java.nio.file.Path;

/** The source tree that is being tested. */
public final class Repository {
    /** A module's tests run in its own folder. */
    public static final Path ROOT = Path.of("../..").toAbsolutePath().normalize();

    private Repository() {}
}
