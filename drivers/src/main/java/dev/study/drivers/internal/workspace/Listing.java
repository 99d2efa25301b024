package dev.study.drivers.internal.workspace;

import static java.util.Objects.requireNonNull;

import dev.study.core.internal.io.Text;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** Lists a folder without following a link or opening a file. Git's history is left out, as are pipes and devices. */
final class Listing {
    private static final int MOST_ENTRIES = 500_000;
    private static final int DEEPEST = 100;
    private static final Set<String> LEFT_OUT = Set.of(".git", ".DS_Store");

    private Listing() {}

    /** {@code name} is relative to the listed folder. */
    record Entry(String name, Path path, BasicFileAttributes attributes) {}

    /** A folder that is past a stated limit. */
    static final class TooLargeException extends IOException {
        TooLargeException(String message) {
            super(message);
        }
    }

    /**
     * Everything below {@code root}, by name, each folder before what it holds.
     *
     * @param beforeReading is given each folder just before it is read
     */
    static List<Entry> of(Path root, Consumer<Path> beforeReading) throws IOException {
        List<Entry> entries = new ArrayList<>();
        add(root, "", 1, beforeReading, entries);
        entries.sort(Comparator.comparing(Entry::name));
        return entries;
    }

    private static void add(Path folder, String prefix, int depth, Consumer<Path> beforeReading, List<Entry> entries)
            throws IOException {
        if (depth > DEEPEST) {
            throw new TooLargeException("it has folders more than " + DEEPEST + " deep");
        }
        beforeReading.accept(folder);
        try (var children =
                Files.newDirectoryStream(folder, child -> !LEFT_OUT.contains(String.valueOf(child.getFileName())))) {
            for (Path child : children) {
                var attributes = Files.readAttributes(child, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
                String name = prefix + child.getFileName();
                if (!attributes.isOther()) {
                    entries.add(new Entry(name, child, attributes));
                }
                if (entries.size() > MOST_ENTRIES) {
                    throw new TooLargeException("it has more than " + Text.count(MOST_ENTRIES, "file"));
                }
                if (attributes.isDirectory()) {
                    add(child, name + "/", depth + 1, beforeReading, entries);
                }
            }
        } catch (DirectoryIteratorException e) {
            throw new IOException(Text.reason(requireNonNull(e.getCause())), e);
        }
    }

    /** Where a link leads in the end, if that exists and lies in {@code root}, which is a real path. */
    static Optional<Path> targetWithin(Path link, Path root) {
        try {
            return Optional.of(link.toRealPath()).filter(real -> real.startsWith(root));
        } catch (IOException danglingOrCircular) {
            return Optional.empty();
        }
    }
}
