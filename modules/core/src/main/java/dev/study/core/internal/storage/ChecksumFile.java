package dev.study.core.internal.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.study.core.StudyException;
import dev.study.core.internal.io.Sha256;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Writes and verifies a folder's {@code SHA256SUMS}, in the form that {@code sha256sum -c} accepts. */
public final class ChecksumFile {
    public static final String FILE = "SHA256SUMS";

    private static final Set<String> DESKTOP_FILES = Set.of(".DS_Store", "Thumbs.db");
    private static final Pattern LINE = Pattern.compile("([0-9a-f]{64})  (.+)");

    private ChecksumFile() {}

    /** The listing of every file below {@code folder}, but for the top-level names in {@code skipped}. */
    public static byte[] list(Path folder, Set<String> skipped) {
        var listing = new StringBuilder();
        for (String name : files(folder, skipped)) {
            listing.append(digest(folder, name)).append("  ").append(name).append('\n');
        }
        return listing.toString().getBytes(UTF_8);
    }

    /** Refuses, by name, a file that is changed, missing, added or a link. */
    public static void verify(Path folder, byte[] sums, Set<String> skipped) {
        Set<String> present = files(folder, skipped);
        for (String line : new String(sums, UTF_8).lines().toList()) {
            Matcher listed = LINE.matcher(line);
            if (!listed.matches()) {
                throw refusal(folder, FILE, "is damaged");
            }
            String name = listed.group(2);
            if (!present.remove(name)) {
                throw refusal(folder, name, "is missing");
            }
            if (!digest(folder, name).equals(listed.group(1))) {
                throw refusal(folder, name, "has changed since it was sealed");
            }
        }
        if (!present.isEmpty()) {
            throw refusal(folder, present.iterator().next(), "was added after the seal");
        }
    }

    /** The sorted names of the files below a folder. Anything but a plain file or folder is refused. */
    public static Set<String> files(Path folder, Set<String> skipped) {
        Set<String> names = new TreeSet<>();
        try {
            collect(folder, folder, "", skipped, names);
        } catch (IOException e) {
            throw StudyException.custody("cannot read " + folder + ": " + Text.reason(e));
        }
        return names;
    }

    private static void collect(Path root, Path folder, String prefix, Set<String> skipped, Set<String> names)
            throws IOException {
        try (var children = Files.newDirectoryStream(folder)) {
            for (Path child : children) {
                String name = prefix + child.getFileName();
                var kind = Files.readAttributes(
                        child, java.nio.file.attribute.BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
                if (!kind.isDirectory() && !kind.isRegularFile()) {
                    throw refusal(root, name, kind.isSymbolicLink() ? "is a link" : "is not a plain file");
                }
                if (skipped.contains(name)) {
                    continue;
                }
                if (kind.isDirectory()) {
                    collect(root, child, name + "/", skipped, names);
                } else if (!DESKTOP_FILES.contains(child.getFileName().toString())) {
                    names.add(name);
                }
            }
        }
    }

    private static String digest(Path folder, String name) {
        try {
            return Sha256.of(folder.resolve(name));
        } catch (IOException e) {
            throw refusal(folder, name, "cannot be read: " + Text.reason(e));
        }
    }

    static StudyException refusal(Path folder, String name, String what) {
        return StudyException.custody(folder + "/" + Text.line(name) + " " + what);
    }
}
