package dev.study.core.internal.tree;

import static java.util.Objects.requireNonNullElse;

import java.nio.file.Path;

/**
 * The file that a tree was read from.
 *
 * @param name the file as messages name it
 * @param folder what the paths in it are relative to
 * @param needs where whoever reads the tree notes each file that it names
 */
public record Origin(String name, Path folder, Problems problems, Needs needs) {
    public Origin(String name, Path folder, Problems problems) {
        this(name, folder, problems, new Needs());
    }

    /** The origin of another file that this one names. */
    public Origin beside(String path) {
        Path file = folder.resolve(path).normalize();
        return new Origin(
                Path.of(name).resolveSibling(path).normalize().toString(),
                requireNonNullElse(file.getParent(), folder),
                problems,
                needs);
    }
}
