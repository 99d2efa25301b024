package dev.study.core.internal.plugin;

import dev.study.core.StudyException;
import dev.study.core.internal.io.Sha256;
import dev.study.core.internal.storage.ChecksumFile;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Optional;
import java.util.Set;

/** A jar or a folder of classes that runs in this JVM, as it was when it was digested. */
public record LoadedCode(Path path, String digest, FileTime written) {
    static LoadedCode of(Path path) throws IOException {
        FileTime written = Files.getLastModifiedTime(path);
        String digest = Files.isDirectory(path) ? Sha256.of(ChecksumFile.list(path, Set.of())) : Sha256.of(path);
        return new LoadedCode(path, digest, written);
    }

    /** The code that a class came from. Nothing for one that is packed inside another program's jar. */
    public static Optional<LoadedCode> of(Class<?> type) {
        try {
            Optional<Path> path = ClassLocation.of(type);
            return path.isEmpty() ? Optional.empty() : Optional.of(of(path.get()));
        } catch (IOException e) {
            throw StudyException.config("cannot read the code of " + type.getName() + ": " + Text.reason(e));
        }
    }

    public String name() {
        return String.valueOf(path.getFileName());
    }

    /** Classes are loaded when first used, so a jar that is written meanwhile may give other code than was digested. */
    boolean changed() {
        try {
            return !Files.isDirectory(path) && !Files.getLastModifiedTime(path).equals(written);
        } catch (IOException gone) {
            return true;
        }
    }
}
