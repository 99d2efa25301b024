package dev.study.process.internal.capture;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** Recognises files that hold credentials, which are never hashed as part of a folder, and never copied. */
public final class CredentialFiles {
    /** How much of a file's start {@link #isPrivateKey} looks at. */
    static final int HEAD = 16 * 1024;

    private static final Set<String> FOLDERS = Set.of(".ssh", ".aws", ".gnupg", ".kube", ".azure");
    private static final Set<String> FILES = Set.of(
            ".npmrc",
            ".netrc",
            "_netrc",
            ".pypirc",
            ".pgpass",
            ".git-credentials",
            ".htpasswd",
            ".dockercfg",
            "credentials.json",
            "secrets.toml",
            "id_rsa",
            "id_dsa",
            "id_ecdsa",
            "id_ed25519");
    private static final List<String> ENDINGS = List.of(".env", ".p12", ".pfx", ".ppk");
    private static final Pattern KEY =
            Pattern.compile("(?m)(^|\"private_key\"\\s*:\\s*\")-----BEGIN [A-Z ]*PRIVATE KEY");

    private CredentialFiles() {}

    /** A folder named {@code .env} is a Python environment, and so is code. */
    static boolean named(String fileName, boolean folder) {
        String name = fileName.toLowerCase(Locale.ROOT);
        return folder
                ? FOLDERS.contains(name)
                : name.startsWith(".env")
                        || FILES.contains(name)
                        || ENDINGS.stream().anyMatch(name::endsWith);
    }

    /** By content, since a {@code .pem} may as well hold the certificates that a library needs. */
    static boolean isPrivateKey(String fileName, byte[] head, int length) {
        boolean couldBe = (length > 0 && head[0] == '-')
                || fileName.endsWith(".pem")
                || fileName.endsWith(".key")
                || fileName.endsWith(".json");
        if (!couldBe) {
            return false;
        }
        String text = new String(head, 0, Math.min(length, HEAD), ISO_8859_1);
        return text.contains("PRIVATE KEY") && KEY.matcher(text).find();
    }

    /** Whether a file or folder is one that capture would skip, were it inside a root. */
    public static boolean heldBy(Path path) throws IOException {
        String name = String.valueOf(path.getFileName());
        if (Files.isDirectory(path)) {
            return named(name, true);
        }
        try (InputStream in = Files.newInputStream(path)) {
            byte[] head = in.readNBytes(HEAD);
            return named(name, false) || isPrivateKey(name, head, head.length);
        }
    }
}
