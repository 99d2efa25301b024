package dev.study.api;

import dev.study.core.Control;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** All that a caller has said about a {@link Study}. It is changed only before a study holds it. */
final class Settings implements Cloneable {
    record Replayed(Path result, Map<String, Integer> prefix, boolean offline) {}

    final Path file;

    @Nullable
    String profile;

    @Nullable
    Integer concurrency;

    @Nullable
    Integer limit;

    @Nullable
    String expected;

    @Nullable
    Path reuse;

    @Nullable
    Replayed replay;

    Map<String, String> environment = System.getenv();
    Function<String, Path> place = Results.FOLDER::resolve;
    Control control = new Control();

    Settings(Path file) {
        this.file = file;
    }

    Settings copy() {
        try {
            return (Settings) clone();
        } catch (CloneNotSupportedException e) {
            throw new AssertionError(e);
        }
    }
}
