package dev.study.core.internal.series;

import dev.study.core.BaseFolder;
import dev.study.core.Cause;
import dev.study.core.Failure;
import dev.study.core.KeptFile;
import dev.study.core.internal.io.SecretRedactor;
import dev.study.core.internal.storage.Journal;
import dev.study.spi.internal.Text;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** Stores and lists the files that a trial keeps. Of their times only the order is stored, which is what build tools go by. */
final class KeptFileCollector {
    private record Entry(
            String path,
            @Nullable String blob,
            long bytes,
            @Nullable String change,
            @Nullable FileTime written,
            @Nullable Boolean executable,
            boolean inBase) {}

    private static final BaseFolder EMPTY = new BaseFolder(List.of(), null, null, null);

    private final List<Entry> entries = new ArrayList<>();
    private final List<KeptFile> layers = new CopyOnWriteArrayList<>();
    private final Journal journal;
    private final SecretRedactor secrets;
    private final TrialByteLimiter evidence;
    private BaseFolder described = EMPTY;

    KeptFileCollector(Journal journal, SecretRedactor secrets, TrialByteLimiter evidence) {
        this.journal = journal;
        this.secrets = secrets;
        this.evidence = evidence;
    }

    /** Stores a file with its secrets masked, or says why it could not. Without a {@code file}, only its name is kept. */
    Optional<Failure> keep(String path, @Nullable Path file, @Nullable String change, boolean inBase) {
        if (file == null) {
            addWithoutContent(path, change, inBase);
            return Optional.empty();
        }
        try (InputStream content = Files.newInputStream(file, LinkOption.NOFOLLOW_LINKS)) {
            var attributes = Files.readAttributes(file, PosixFileAttributes.class);
            long size = attributes.size();
            Optional<Failure> refusal = inBase ? Optional.empty() : evidence.take(size, true);
            if (refusal.isPresent()) {
                return refusal;
            }
            if (secrets.foundIn(file)) {
                byte[] masked = secrets.redact(content.readAllBytes());
                add(path, journal.store(new ByteArrayInputStream(masked)), masked.length, change, attributes, inBase);
            } else {
                add(path, journal.store(content), size, change, attributes, inBase);
            }
            return Optional.empty();
        } catch (IOException e) {
            return Optional.of(Failure.of(Cause.INFRASTRUCTURE, "cannot keep " + path + ": " + Text.reason(e)));
        }
    }

    /** Stores a layer of a container, and gives its blob. */
    String keepLayer(String after, Path file) throws IOException {
        try (InputStream content = Files.newInputStream(file)) {
            String blob = journal.store(content);
            layers.add(new KeptFile(after, blob, Files.size(file), null, null, null));
            return blob;
        }
    }

    List<KeptFile> layers() {
        return layers;
    }

    private synchronized void addWithoutContent(String path, @Nullable String change, boolean inBase) {
        entries.add(new Entry(path, null, 0, change, null, null, inBase));
    }

    private synchronized void add(
            String path, String blob, long bytes, @Nullable String change, PosixFileAttributes file, boolean inBase) {
        boolean executable = file.permissions().contains(PosixFilePermission.OWNER_EXECUTE);
        entries.add(new Entry(path, blob, bytes, change, file.lastModifiedTime(), executable, inBase));
    }

    synchronized void describeBase(
            @Nullable String path, @Nullable String unkeptAdded, @Nullable String unkeptChanged) {
        described = new BaseFolder(List.of(), path, unkeptAdded, unkeptChanged);
    }

    synchronized List<KeptFile> files() {
        return ranked(false);
    }

    synchronized @Nullable BaseFolder base() {
        var base = new BaseFolder(ranked(true), described.path(), described.unkeptAdded(), described.unkeptChanged());
        return base.equals(EMPTY) ? null : base;
    }

    private List<KeptFile> ranked(boolean inBase) {
        List<FileTime> times = entries.stream()
                .map(Entry::written)
                .filter(Objects::nonNull)
                .distinct()
                .sorted()
                .toList();
        List<KeptFile> files = new ArrayList<>();
        for (Entry entry : entries) {
            if (entry.inBase() == inBase) {
                FileTime written = entry.written();
                Integer order = written == null ? null : Collections.binarySearch(times, written) + 1;
                files.add(new KeptFile(
                        entry.path(), entry.blob(), entry.bytes(), entry.change(), order, entry.executable()));
            }
        }
        return files;
    }
}
