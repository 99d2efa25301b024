package dev.study.spi;

import static java.util.Objects.requireNonNullElse;

import java.nio.file.Path;

/**
 * The file that a tree was read from.
 *
 * @param name the file as messages name it
 * @param folder what the paths in it are relative to
 * @param referencedFiles where whoever reads the tree notes each file that it names
 */
public record DocumentOrigin(String name, Path folder, Problems problems, ReferencedFiles referencedFiles) {
    public DocumentOrigin(String name, Path folder, Problems problems) {
        this(name, folder, problems, new ReferencedFiles());
    }

    /** The origin of another file that this one names. */
    public DocumentOrigin beside(String path) {
        Path file = folder.resolve(path).normalize();
        return new DocumentOrigin(
                Path.of(name).resolveSibling(path).normalize().toString(),
                requireNonNullElse(file.getParent(), folder),
                problems,
                referencedFiles);
    }
}
