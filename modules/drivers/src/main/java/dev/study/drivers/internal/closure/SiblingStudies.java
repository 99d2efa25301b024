package dev.study.drivers.internal.closure;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.study.core.StudyException;
import dev.study.core.internal.document.DocumentReader;
import dev.study.core.internal.plan.MultiStudyBundleReader;
import dev.study.core.internal.plan.StudyPlanner;
import dev.study.spi.DocumentOrigin;
import dev.study.spi.Node;
import dev.study.spi.Problems;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Finds the other studies that lie beside one, such as the capacity study that qualifies it. */
final class SiblingStudies {
    private SiblingStudies() {}

    /** The folder that they share: in a bundle, the one that holds a folder for each. */
    static Path home(Node study) {
        Path folder = study.origin().folder().toAbsolutePath().normalize();
        return study.has(MultiStudyBundleReader.DRIVER) ? requireNonNullElse(folder.getParent(), folder) : folder;
    }

    /** Their study files and rubrics. */
    static List<Path> files(Node study) {
        try (Stream<Path> children = Files.list(home(study))) {
            return children.map(child -> study.has(MultiStudyBundleReader.DRIVER) ? child.resolve("study.json") : child)
                    .filter(file -> String.valueOf(file.getFileName()).matches("(?i).*\\.(ya?ml|json)")
                            && Files.isRegularFile(file))
                    .flatMap(SiblingStudies::declaredBy)
                    .toList();
        } catch (IOException | UncheckedIOException unlistable) {
            // Capturing the folder says why.
            return List.of();
        }
    }

    private static Stream<Path> declaredBy(Path file) {
        try {
            Node other = DocumentReader.read(
                    file, new DocumentOrigin(file.toString(), requireNonNull(file.getParent()), new Problems()));
            return StudyPlanner.declaresStudy(other.json())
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
