package dev.study.drivers.internal.capture;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.study.core.StudyException;
import dev.study.core.internal.plan.Bundle;
import dev.study.core.internal.plan.Planner;
import dev.study.core.internal.tree.Documents;
import dev.study.core.internal.tree.Node;
import dev.study.core.internal.tree.Origin;
import dev.study.core.internal.tree.Problems;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The other studies that lie beside one, such as the capacity study that qualifies it. */
final class Neighbours {
    private Neighbours() {}

    /** The folder that they share: in a bundle, the one that holds a folder for each. */
    static Path home(Node study) {
        Path folder = study.origin().folder().toAbsolutePath().normalize();
        return study.has(Bundle.DRIVER) ? requireNonNullElse(folder.getParent(), folder) : folder;
    }

    /** Their study files and rubrics. */
    static List<Path> files(Node study) {
        try (Stream<Path> children = Files.list(home(study))) {
            return children.map(child -> study.has(Bundle.DRIVER) ? child.resolve("study.json") : child)
                    .filter(file -> String.valueOf(file.getFileName()).matches("(?i).*\\.(ya?ml|json)")
                            && Files.isRegularFile(file))
                    .flatMap(Neighbours::declaredBy)
                    .toList();
        } catch (IOException | UncheckedIOException unlistable) {
            // Capturing the folder says why.
            return List.of();
        }
    }

    private static Stream<Path> declaredBy(Path file) {
        try {
            Node other =
                    Documents.read(file, new Origin(file.toString(), requireNonNull(file.getParent()), new Problems()));
            return Planner.declaresStudy(other.json())
                    ? Stream.concat(
                            Stream.of(file),
                            Stream.of(other.get("rubric"))
                                    .filter(rubric -> rubric.json().isString())
                                    .flatMap(rubric -> rubric.path().stream()))
                    : Stream.empty();
        } catch (StudyException unreadable) {
            return Stream.empty();
        }
    }
}
