package dev.study.process.internal.sandbox;

import dev.study.core.internal.io.Text;

/**
 * How much a confined program may use, with all that it starts. Time is given with each run.
 *
 * @param processes counts threads too, as Linux does
 * @param diskBytes all that its writable folders hold, {@code /tmp} among them
 * @param outputBytes of standard output, and of standard error
 */
public record Caps(long memoryBytes, int processes, long fileBytes, long diskBytes, long outputBytes) {
    public static final Caps DEFAULT = new Caps(2L << 30, 512, 1L << 30, 2L << 30, 8L << 20);

    public Caps {
        if (memoryBytes < 1 || processes < 1 || fileBytes < 1 || diskBytes < 1 || outputBytes < 1) {
            throw new IllegalArgumentException("every cap must be 1 or more");
        }
    }

    public Caps withMemory(long bytes) {
        return new Caps(bytes, processes, fileBytes, diskBytes, outputBytes);
    }

    public Caps withProcesses(int count) {
        return new Caps(memoryBytes, count, fileBytes, diskBytes, outputBytes);
    }

    public Caps withFileSize(long bytes) {
        return new Caps(memoryBytes, processes, bytes, diskBytes, outputBytes);
    }

    public Caps withDisk(long bytes) {
        return new Caps(memoryBytes, processes, fileBytes, bytes, outputBytes);
    }

    public Caps withOutput(long bytes) {
        return new Caps(memoryBytes, processes, fileBytes, diskBytes, bytes);
    }

    /** Words to follow a program's name. */
    public String describe(Cap passed) {
        return switch (passed) {
            case MEMORY -> "used more than " + size(memoryBytes) + " of memory";
            case PROCESSES -> "ran more than " + processes + " processes and threads";
            case FILE_SIZE -> "wrote a file of more than " + size(fileBytes);
            case DISK -> "used more than " + size(diskBytes) + " of disk";
            case OUTPUT -> "printed more than " + size(outputBytes);
            case TIME -> "ran out of time";
        };
    }

    private static String size(long bytes) {
        return bytes % (1 << 20) == 0 ? (bytes >> 20) + " MiB" : Text.count(bytes, "byte");
    }
}
