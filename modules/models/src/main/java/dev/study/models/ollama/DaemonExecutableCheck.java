package dev.study.models.ollama;

import dev.study.core.internal.io.Sha256;
import dev.study.models.ollama.OllamaException.Code;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;

/** Checks the type and the digest of the file that a daemon runs from. */
final class DaemonExecutableCheck {
    /** ELF, and Mach-O for one processor or several. The system would hand any other file to a shell. */
    private static final List<String> PROGRAMS = List.of("7f454c46", "cffaedfe", "cafebabe");

    private DaemonExecutableCheck() {}

    /** The digest of a regular file that is no script. A script's would say nothing of the program that it starts. */
    static String digest(Path file) {
        try {
            if (Files.isSymbolicLink(file)) {
                throw new OllamaException(Code.DIGEST, file + " is a link: name the file itself, " + file.toRealPath());
            }
            if (!Files.isRegularFile(file)) {
                throw new OllamaException(
                        Code.DIGEST, file + (Files.exists(file) ? " is not a regular file" : " does not exist"));
            }
            if (head(file).startsWith("2321")) {
                throw new OllamaException(Code.DIGEST, file + " is a script: name the program that it starts");
            }
            return Sha256.of(file);
        } catch (IOException e) {
            throw new OllamaException(Code.DIGEST, "cannot read the executable: " + Text.reason(e));
        }
    }

    static void requireDigest(Path file, String declared, String when) {
        String found = digest(file);
        if (!found.equals(declared)) {
            throw new OllamaException(
                    Code.DIGEST, "%s %s: its SHA-256 is %s, not %s".formatted(file, when, found, declared));
        }
    }

    static void requireProgram(Path file) throws IOException {
        if (!PROGRAMS.contains(head(file))) {
            throw new IOException("it is not a program that this system runs");
        }
    }

    private static String head(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            return HexFormat.of().formatHex(in.readNBytes(4));
        }
    }
}
