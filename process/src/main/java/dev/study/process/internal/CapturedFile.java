package dev.study.process.internal;

import dev.study.core.internal.io.Sha256;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** A file whose digest is part of a study's identity, and which can tell when it is no longer the same. */
public final class CapturedFile {
    private final String name;
    private final Path path;
    private final String digest;
    private volatile Map<String, Object> stamp;

    /** {@code name} is what the fingerprint and messages call it. */
    public CapturedFile(String name, Path path) throws IOException {
        this.name = name;
        this.path = path;
        stamp = stamp(path);
        digest = Sha256.of(path);
    }

    public String name() {
        return name;
    }

    public Path path() {
        return path;
    }

    public String digest() {
        return digest;
    }

    /** Reads the bytes again only when the file system says that the file was touched. */
    public boolean changed() {
        try {
            Map<String, Object> now = stamp(path);
            if (!now.equals(stamp)) {
                if (!Files.isRegularFile(path) || !Sha256.of(path).equals(digest)) {
                    return true;
                }
                stamp = now;
            }
            return false;
        } catch (IOException goneOrUnreadable) {
            return true;
        }
    }

    /** Unlike the time of modification, ctime cannot be set back. */
    private static Map<String, Object> stamp(Path path) throws IOException {
        return Files.readAttributes(path, "unix:size,ino,lastModifiedTime,ctime");
    }
}
