package dev.study.process.internal.sandbox;

import dev.study.spi.internal.Text;
import java.io.IOException;

/** The program never ran. Nothing that a confined program does can cause this. */
public final class SandboxException extends IOException {
    private final boolean missingProgram;

    private SandboxException(String message, boolean missingProgram) {
        super(message);
        this.missingProgram = missingProgram;
    }

    static SandboxException notStarted(String why) {
        return new SandboxException("the sandbox could not start: " + why, false);
    }

    static SandboxException missing(String program) {
        return missing("the sandbox", program);
    }

    public static SandboxException missing(String where, String program) {
        return new SandboxException(where + " has no program " + Text.quote(program), true);
    }

    /** Whether the sandbox started, and found no executable file by the command's first word. */
    public boolean missingProgram() {
        return missingProgram;
    }
}
