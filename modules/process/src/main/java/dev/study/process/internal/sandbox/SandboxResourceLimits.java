package dev.study.process.internal.sandbox;

import dev.study.spi.internal.Text;

/**
 * The resource limits of a sandboxed program and all that it starts. The time limit is given with each run.
 *
 * @param processes counts threads too, as Linux does
 * @param diskBytes all that its writable folders hold, {@code /tmp} among them
 * @param outputBytes of standard output, and of standard error
 */
public record SandboxResourceLimits(long memoryBytes, int processes, long fileBytes, long diskBytes, long outputBytes) {
    public static final SandboxResourceLimits DEFAULT =
            new SandboxResourceLimits(2L << 30, 512, 1L << 30, 2L << 30, 8L << 20);

    public SandboxResourceLimits {
        if (memoryBytes < 1 || processes < 1 || fileBytes < 1 || diskBytes < 1 || outputBytes < 1) {
            throw new IllegalArgumentException("every cap must be 1 or more");
        }
    }

    public SandboxResourceLimits withMemory(long bytes) {
        return new SandboxResourceLimits(bytes, processes, fileBytes, diskBytes, outputBytes);
    }

    public SandboxResourceLimits withProcesses(int count) {
        return new SandboxResourceLimits(memoryBytes, count, fileBytes, diskBytes, outputBytes);
    }

    public SandboxResourceLimits withFileSize(long bytes) {
        return new SandboxResourceLimits(memoryBytes, processes, bytes, diskBytes, outputBytes);
    }

    public SandboxResourceLimits withDisk(long bytes) {
        return new SandboxResourceLimits(memoryBytes, processes, fileBytes, bytes, outputBytes);
    }

    public SandboxResourceLimits withOutput(long bytes) {
        return new SandboxResourceLimits(memoryBytes, processes, fileBytes, diskBytes, bytes);
    }

    /** Words to follow a program's name. */
    public String describe(SandboxResource passed) {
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
