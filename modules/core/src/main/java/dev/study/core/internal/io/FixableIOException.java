package dev.study.core.internal.io;

import java.io.IOException;

/** A failure to read or fetch something, with what the user can do about it. */
public final class FixableIOException extends IOException {
    private static final long serialVersionUID = 1L;

    private final String fix;

    public FixableIOException(String what, String fix) {
        super(what);
        this.fix = fix;
    }

    public String fix() {
        return fix;
    }
}
