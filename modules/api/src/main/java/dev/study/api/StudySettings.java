package dev.study.api;

import dev.study.core.Control;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.plan.StudyFileReader;
import dev.study.core.result.Manifest;
import dev.study.report.Baseline;
import dev.study.spi.Node;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** All the settings that a caller has given a {@link Study}. It is changed only before a study holds it. */
final class StudySettings implements Cloneable {
    record Replayed(Path result, Map<String, Integer> prefix, boolean offline) {}

    record InClosure(Path folder, @Nullable String name) {}

    final @Nullable Path file;

    @Nullable
    InClosure closure;

    /** The keys that were declared in code. They are laid over the file's. */
    ObjectNode declared = Json.object();

    @Nullable
    String profile;

    @Nullable
    Integer concurrency;

    @Nullable
    Integer limit;

    Manifest.@Nullable Selection selection;

    /** The rule for stopping, in place of the study's. */
    @Nullable
    String until;

    @Nullable
    String expected;

    @Nullable
    Path reuse;

    @Nullable
    Replayed replay;

    /** Null when no report is to follow, so that the gates need none. */
    @Nullable
    Baseline baseline;

    @Nullable
    Cluster cluster;

    boolean judged;

    Map<String, String> environment = System.getenv();
    Function<String, Path> place = Results.FOLDER::resolve;
    Control control = new Control();
    InProcessCode inProcess = InProcessCode.NONE;

    StudySettings(@Nullable Path file) {
        this.file = file;
    }

    /** The study file, with what code added to it. */
    Node read() {
        return StudyFileReader.read(file, profile, declared);
    }

    StudySettings copy() {
        try {
            StudySettings copy = (StudySettings) clone();
            copy.declared = declared.deepCopy();
            return copy;
        } catch (CloneNotSupportedException e) {
            throw new AssertionError(e);
        }
    }
}
