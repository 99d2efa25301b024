package dev.study.process.internal.sandbox;

import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.Optional;

/** Measures the folders that a confined program may write in. */
final class DiskUsageMonitor {
    /** The least that an entry counts for, so that empty files without end pass the cap too. */
    private static final long BLOCK = 4096;

    private final List<Path> folders;
    private final SandboxResourceLimits caps;
    private final long freeAtStart;

    DiskUsageMonitor(List<Path> folders, SandboxResourceLimits caps) {
        this.folders = folders;
        this.caps = caps;
        freeAtStart = free();
    }

    /** The size at which the kernel stops a file from growing, in whole blocks. One that has it tried to pass the cap. */
    static long kernelLimit(SandboxResourceLimits caps) {
        return (caps.fileBytes() / 512 + 1) * 512;
    }

    Optional<SandboxResource> passed(long elsewhere) {
        var tally = new Tally(elsewhere);
        for (Path folder : folders) {
            try {
                Files.walkFileTree(folder, tally);
            } catch (IOException e) {
                tally.blind = true;
            }
        }
        if (tally.fileAtLimit) {
            return Optional.of(SandboxResource.FILE_SIZE);
        }
        // A folder that cannot be listed may still be written in. The free space stands in for it.
        long used = tally.blind ? Math.max(tally.bytes, freeAtStart - free()) : tally.bytes;
        return used > caps.diskBytes() ? Optional.of(SandboxResource.DISK) : Optional.empty();
    }

    private long free() {
        return folders.get(0).toFile().getUsableSpace();
    }

    private final class Tally extends SimpleFileVisitor<Path> {
        long bytes;
        boolean fileAtLimit;
        boolean blind;

        Tally(long bytes) {
            this.bytes = bytes;
        }

        @Override
        public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
            return visitFile(folder, attributes);
        }

        @Override
        public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
            bytes += Math.max(BLOCK, attributes.size());
            fileAtLimit |= attributes.size() == kernelLimit(caps);
            return bytes > caps.diskBytes() ? FileVisitResult.TERMINATE : FileVisitResult.CONTINUE;
        }

        @Override
        public FileVisitResult visitFileFailed(Path file, IOException e) {
            blind |= !(e instanceof NoSuchFileException);
            return FileVisitResult.CONTINUE;
        }
    }
}
