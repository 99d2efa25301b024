package dev.study.process.internal.capture;

import static java.util.Objects.requireNonNull;

import dev.study.spi.internal.Text;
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
import java.util.function.Predicate;

/** Lists a folder without following a link or opening a file. Pipes and devices are left out. */
public final class FolderListing {
    private static final int MOST_ENTRIES = 500_000;
    private static final int DEEPEST = 100;
    private static final Set<String> LEFT_OUT = Set.of(".git", ".DS_Store");

    private final Consumer<Path> beforeReading;
    private final Predicate<Entry> wanted;
    private final Sink sink;
    private int count;

    interface Sink {
        void take(Entry entry) throws IOException;
    }

    private FolderListing(Consumer<Path> beforeReading, Predicate<Entry> wanted, Sink sink) {
        this.sink = sink;
        this.beforeReading = beforeReading;
        this.wanted = wanted;
    }

    /** {@code name} is relative to the listed folder. */
    public record Entry(String name, Path path, BasicFileAttributes attributes) {
        public String fileName() {
            return name.substring(name.lastIndexOf('/') + 1);
        }
    }

    /** A folder that is past a stated limit. */
    public static final class TooLargeException extends IOException {
        TooLargeException(String message) {
            super(message);
        }
    }

    /** Everything below {@code root} but Git's history, as {@link #of(Path, Consumer, Predicate)} gives it. */
    public static List<Entry> of(Path root, Consumer<Path> beforeReading) throws IOException {
        return of(root, beforeReading, entry -> !LEFT_OUT.contains(entry.fileName()));
    }

    /**
     * What is wanted below {@code root}, by name, each folder before what it holds.
     *
     * @param beforeReading is given each folder just before it is read
     */
    public static List<Entry> of(Path root, Consumer<Path> beforeReading, Predicate<Entry> wanted) throws IOException {
        List<Entry> entries = new ArrayList<>();
        walk(root, beforeReading, wanted, entries::add);
        entries.sort(Comparator.comparing(Entry::name));
        return entries;
    }

    /** The same in the file system's order, holding no entry. */
    static void walk(Path root, Consumer<Path> beforeReading, Predicate<Entry> wanted, Sink sink) throws IOException {
        new FolderListing(beforeReading, wanted, sink).add(root, "", 1);
    }

    private void add(Path folder, String prefix, int depth) throws IOException {
        if (depth > DEEPEST) {
            throw new TooLargeException("it has folders more than " + DEEPEST + " deep");
        }
        beforeReading.accept(folder);
        try (var children = Files.newDirectoryStream(folder)) {
            for (Path child : children) {
                var attributes = Files.readAttributes(child, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
                var entry = new Entry(prefix + child.getFileName(), child, attributes);
                if (attributes.isOther() || !wanted.test(entry)) {
                    continue;
                }
                sink.take(entry);
                if (++count > MOST_ENTRIES) {
                    throw new TooLargeException("it has more than " + Text.count(MOST_ENTRIES, "file"));
                }
                if (attributes.isDirectory()) {
                    add(child, entry.name() + "/", depth + 1);
                }
            }
        } catch (DirectoryIteratorException e) {
            throw new IOException(Text.reason(requireNonNull(e.getCause())), e);
        }
    }

    /** Where a link leads in the end, if that exists and lies in {@code root}, which is a real path. */
    public static Optional<Path> targetWithin(Path link, Path root) {
        try {
            return Optional.of(link.toRealPath()).filter(real -> real.startsWith(root));
        } catch (IOException danglingOrCircular) {
            return Optional.empty();
        }
    }
}
