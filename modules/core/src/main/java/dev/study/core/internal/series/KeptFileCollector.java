package dev.study.core.internal.series;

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
            @Nullable Boolean executable) {
        boolean built() {
            return "added".equals(change)
                    && (Objects.equals(executable, true) || path.matches("(?s).*\\.(o|a|so|class|jar)"));
        }
    }

    private final List<Entry> entries = new ArrayList<>();

    /** When a file that the trial started with was last written with the bytes that it had. */
    private FileTime restored = FileTime.fromMillis(Long.MIN_VALUE);

    synchronized void restored(FileTime written) {
        restored = Collections.max(List.of(restored, written));
    }

    synchronized void deleted(String path, @Nullable String change) {
        entries.add(new Entry(path, null, 0, change, null, null));
    }

    synchronized void add(String path, String blob, long bytes, @Nullable String change, PosixFileAttributes file) {
        boolean executable = file.permissions().contains(PosixFilePermission.OWNER_EXECUTE);
        entries.add(new Entry(path, blob, bytes, change, file.lastModifiedTime(), executable));
    }

    synchronized List<KeptFile> files() {
        List<FileTime> times = entries.stream()
                .map(Entry::written)
                .filter(Objects::nonNull)
                .distinct()
                .sorted()
                .toList();
        List<KeptFile> files = new ArrayList<>();
        for (Entry entry : entries) {
            FileTime written = entry.written();
            Integer order = null;
            if (written != null) {
                // What was built before a source was put back is stale, and so must be older than the workspace.
                boolean stale = entry.built() && written.compareTo(restored) < 0;
                order = Collections.binarySearch(times, written) + (stale ? -times.size() : 1);
            }
            files.add(
                    new KeptFile(entry.path(), entry.blob(), entry.bytes(), entry.change(), order, entry.executable()));
        }
        return files;
    }
}
