package dev.study.evaluator.internal.delivery;

import dev.study.process.internal.sandbox.Sandbox;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What neither a delivery nor an agent may see, even if a runtime names a folder around it.
 *
 * @param study the folder of the study that is being graded, which a runtime may still show by its own name
 */
public record Hidden(List<Path> paths, @Nullable Path study) {
    public static final Hidden NOTHING = new Hidden(List.of(), null);

    public Hidden and(Path... more) {
        return new Hidden(Stream.concat(paths.stream(), Stream.of(more)).toList(), study);
    }

    /** @param sandbox with all that it is to show */
    public Sandbox from(Sandbox sandbox) {
        Sandbox covered = study == null ? sandbox : sandbox.apartFrom(study);
        for (Path path : paths) {
            covered = covered.hide(path);
        }
        return covered;
    }
}
