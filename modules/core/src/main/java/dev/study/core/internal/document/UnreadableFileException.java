package dev.study.core.internal.document;

import dev.study.core.internal.io.Json;
import dev.study.spi.DocumentOrigin;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** A fault in a user's file that ends the reading of it. */
public final class UnreadableFileException extends RuntimeException {
    private final int line;
    private final String what;
    private final String fix;

    public UnreadableFileException(long line, String what, String fix) {
        super(what);
        this.line = (int) Math.min(Integer.MAX_VALUE, Math.max(1, line));
        this.what = what;
        this.fix = fix;
    }

    public static UnreadableFileException tooDeep(long line) {
        return new UnreadableFileException(
                line, "nesting is deeper than the limit of " + Json.MAX_DEPTH + " levels", "flatten the value");
    }

    public static UnreadableFileException of(Path file, IOException cause) {
        if (Files.isDirectory(file)) {
            return new UnreadableFileException(1, "this is a folder, not a file", "name a file inside it");
        }
        return cause instanceof NoSuchFileException
                ? new UnreadableFileException(1, "the file does not exist", "check the path")
                : new UnreadableFileException(
                        1,
                        "cannot read the file: " + Text.line(Text.reason(cause)),
                        "check the path and its permissions");
    }

    /** For a fault that many rows may share. Those with the same fix are counted, and the first is shown. */
    public void reportOnce(DocumentOrigin origin) {
        origin.problems().addOnce(fix, origin.name(), line, what, fix);
    }

    public void report(DocumentOrigin origin) {
        origin.problems().add(origin.name(), line, what, fix);
    }
}
