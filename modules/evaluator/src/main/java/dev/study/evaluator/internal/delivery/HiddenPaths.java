package dev.study.evaluator.internal.delivery;

import dev.study.process.internal.sandbox.Sandbox;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The paths that neither a delivery nor an agent may see, even if a runtime names a folder around them.
 *
 * @param study the folder of the study that is being graded, which a runtime may still show by its own name
 */
public record HiddenPaths(List<Path> paths, @Nullable Path study) {
    public static final HiddenPaths NOTHING = new HiddenPaths(List.of(), null);

    public HiddenPaths and(Path... more) {
        return new HiddenPaths(Stream.concat(paths.stream(), Stream.of(more)).toList(), study);
    }

    /** @param sandbox with all that it is to show */
    public Sandbox hideIn(Sandbox sandbox) {
        Sandbox covered = study == null ? sandbox : sandbox.apartFrom(study);
        for (Path path : paths) {
            covered = covered.hide(path);
        }
        return covered;
    }
}
