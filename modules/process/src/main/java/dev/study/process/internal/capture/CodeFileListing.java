package dev.study.process.internal.capture;

import static java.util.Objects.requireNonNull;

import dev.study.spi.FileLeftOutOfCapture;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/**
 * The files and links in a folder that count as code, found without opening a file. Names are relative to the folder.
 *
 * @param links each link's target, which is always in the folder
 * @param listed when each folder that was read had last gained or lost a name
 */
record CodeFileListing(
        SortedMap<String, Path> files,
        SortedMap<String, Path> links,
        List<String> folders,
        List<FileLeftOutOfCapture> skipped,
        Map<Path, FileTime> listed) {
    static final String CREDENTIALS = "it holds credentials";
    private static final long MOST_BYTES = 32L << 30;

    /** {@code root} and the paths in {@code without} are real paths. */
    static CodeFileListing of(Path root, Set<Path> without) throws IOException {
        var contents = new CodeFileListing(
                new TreeMap<>(), new TreeMap<>(), new ArrayList<>(), new ArrayList<>(), new HashMap<>());
        var bytes = new AtomicLong();
        try {
            FolderListing.walk(
                    root,
                    folder -> contents.listed.put(folder, touched(folder)),
                    entry -> !without.contains(entry.path()) && contents.wanted(entry),
                    entry -> {
                        requireWithinLimit(bytes.addAndGet(entry.attributes().size()));
                        contents.add(entry, root);
                    });
        } catch (UncheckedIOException e) {
            throw new IOException(Text.reason(requireNonNull(e.getCause())), e);
        }
        contents.folders.sort(null);
        contents.skipped.sort(Comparator.comparing(FileLeftOutOfCapture::path));
        return contents;
    }

    static void requireWithinLimit(long bytes) throws IOException {
        if (bytes > MOST_BYTES) {
            throw new FolderListing.TooLargeException("it holds more than " + (MOST_BYTES >> 30) + " GiB");
        }
    }

    private boolean wanted(FolderListing.Entry entry) {
        if (CredentialFiles.named(entry.fileName(), entry.attributes().isDirectory())) {
            skipped.add(new FileLeftOutOfCapture(entry.name(), CREDENTIALS));
            return false;
        }
        return !GeneratedFiles.is(entry);
    }

    private void add(FolderListing.Entry entry, Path root) throws IOException {
        if (entry.attributes().isDirectory()) {
            folders.add(entry.name());
        } else if (entry.attributes().isSymbolicLink()) {
            target(entry, root)
                    .ifPresentOrElse(
                            target -> links.put(entry.name(), target),
                            () -> skipped.add(
                                    new FileLeftOutOfCapture(entry.name(), "it is a link that leaves the folder")));
        } else if (files.put(entry.name(), entry.path()) != null) {
            throw new IOException(
                    "two files read as " + Text.quote(entry.name()) + ", since their names are not UTF-8");
        }
    }

    private static Optional<Path> target(FolderListing.Entry link, Path root) throws IOException {
        Path written = Files.readSymbolicLink(link.path());
        Optional<Path> real = FolderListing.targetWithin(link.path(), root);
        boolean staysIn = !written.isAbsolute()
                && !Path.of(link.name()).resolveSibling(written).normalize().startsWith("..");
        if (staysIn && (real.isPresent() || !Files.exists(link.path()))) {
            return Optional.of(written);
        }
        return real.map(path ->
                Path.of(".").resolve(requireNonNull(link.path().getParent()).relativize(path)));
    }

    /** Whether no folder has gained or lost a name since it was read. */
    boolean current() {
        try {
            return listed.entrySet().stream()
                    .allMatch(folder -> touched(folder.getKey()).equals(folder.getValue()));
        } catch (UncheckedIOException gone) {
            return false;
        }
    }

    /** A file or link that only one of the two has, or a link that leads elsewhere. */
    Optional<String> difference(CodeFileListing other) {
        return Stream.of(files, links, other.files, other.links)
                .flatMap(names -> names.keySet().stream())
                .filter(name -> files.containsKey(name) != other.files.containsKey(name)
                        || !Objects.equals(links.get(name), other.links.get(name)))
                .findFirst();
    }

    /** Unlike the time of modification, ctime cannot be set back. */
    private static FileTime touched(Path folder) {
        try {
            return (FileTime) Files.getAttribute(folder, "unix:ctime");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
