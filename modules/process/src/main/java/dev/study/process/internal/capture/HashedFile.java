package dev.study.process.internal.capture;

import static java.util.Objects.requireNonNull;

import dev.study.core.internal.io.Sha256;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.security.MessageDigest;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** A file's digest, with what the file system said of the file at the time, so that a change shows without reading it. */
public final class HashedFile {
    private static final int OWNER_EXECUTE = 0100;

    private record Stamp(long size, long inode, long written, long touched, boolean program) {
        static Stamp of(Path path) throws IOException {
            Map<String, Object> facts = Files.readAttributes(path, "unix:size,ino,lastModifiedTime,ctime,mode");
            return new Stamp(
                    (Long) requireNonNull(facts.get("size")),
                    (Long) requireNonNull(facts.get("ino")),
                    ((FileTime) requireNonNull(facts.get("lastModifiedTime"))).to(TimeUnit.NANOSECONDS),
                    ((FileTime) requireNonNull(facts.get("ctime"))).to(TimeUnit.NANOSECONDS),
                    ((Integer) requireNonNull(facts.get("mode")) & OWNER_EXECUTE) != 0);
        }
    }

    private final Path path;
    private final String digest;
    private final boolean privateKey;
    private volatile Stamp stamp;

    /** {@code buffer} is for reading, and may serve many files in turn. */
    HashedFile(Path path, byte[] buffer) throws IOException {
        this.path = path;
        stamp = Stamp.of(path);
        MessageDigest bytes = Sha256.start();
        try (InputStream in = Files.newInputStream(path)) {
            int read = in.readNBytes(buffer, 0, buffer.length);
            privateKey = CredentialFiles.isPrivateKey(String.valueOf(path.getFileName()), buffer, read);
            bytes.update(buffer, 0, read);
            while (read == buffer.length) {
                read = in.readNBytes(buffer, 0, buffer.length);
                bytes.update(buffer, 0, read);
            }
        }
        digest = Sha256.hex(bytes);
    }

    public static HashedFile of(Path path) throws IOException {
        return new HashedFile(path, new byte[CredentialFiles.HEAD]);
    }

    public Path path() {
        return path;
    }

    public String digest() {
        return digest;
    }

    public long size() {
        return stamp.size();
    }

    /** Whether its owner may run it. The other bits follow the umask of whoever checked the file out. */
    public boolean program() {
        return stamp.program();
    }

    boolean privateKey() {
        return privateKey;
    }

    /**
     * Whether it was written since, even with the same bytes, as others may have stood there between. They are read
     * again only when the file system says that it was touched.
     */
    public boolean changed() {
        try {
            Stamp was = stamp;
            Stamp now = Stamp.of(path);
            if (now.equals(was)) {
                return false;
            }
            boolean written = now.inode() != was.inode() || now.written() != was.written();
            if (written || !Files.isRegularFile(path) || !Sha256.of(path).equals(digest)) {
                return true;
            }
            stamp = now;
            return false;
        } catch (IOException goneOrUnreadable) {
            return true;
        }
    }

    /** Copies it and digests the very bytes that it copies. Returns whether they are the captured ones. */
    boolean copyTo(Path copy) throws IOException {
        MessageDigest bytes = Sha256.start();
        try (InputStream in = new java.security.DigestInputStream(Files.newInputStream(path), bytes)) {
            Files.copy(in, copy);
        }
        Files.setPosixFilePermissions(copy, Files.getPosixFilePermissions(path));
        return Sha256.hex(bytes).equals(digest);
    }
}
