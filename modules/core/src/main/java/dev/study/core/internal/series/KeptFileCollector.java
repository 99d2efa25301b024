package dev.study.core.internal.series;

import dev.study.core.BaseFolder;
import dev.study.core.KeptFile;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Collects the files that a trial keeps. Of their times only the order is stored, which is what build tools go by. */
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
    private BaseFolder described = EMPTY;

    synchronized void addWithoutContent(String path, @Nullable String change, boolean inBase) {
        entries.add(new Entry(path, null, 0, change, null, null, inBase));
    }

    synchronized void add(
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
