package dev.study.process.internal.sandbox;

import dev.study.process.internal.ProcessResult;
import java.util.Optional;

/**
 * The exit status and output of a sandboxed program, and the limit that it passed, if any.
 *
 * @param finished its status and standard output
 * @param stderr standard error from its start, up to the cap on output
 * @param cap the cap that it passed. Its status then means nothing, even when that is 0
 */
public record SandboxRunResult(
        ProcessResult finished, byte[] stderr, Optional<SandboxResource> cap, SandboxDescription conditions) {
    /** Whether it ended by itself, within every cap. */
    public boolean exited() {
        return cap.isEmpty() && finished.ending() == ProcessResult.Ending.EXITED;
    }

    public boolean succeeded() {
        return exited() && finished.exit() == 0;
    }

    /** Words to follow the program's name. */
    public String describe() {
        return cap.map(conditions.caps()::describe).orElseGet(finished::describe);
    }
}
