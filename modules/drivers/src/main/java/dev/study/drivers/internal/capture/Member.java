package dev.study.drivers.internal.capture;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.study.core.internal.io.Sha256;
import dev.study.process.internal.capture.CapturedFile;
import dev.study.process.internal.capture.Generated;
import dev.study.process.internal.capture.Listing;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * A file or link in a closure.
 *
 * @param sha256 of a file's bytes, or of the text of a link's target
 * @param kind {@code file}, {@code program} or {@code link}
 */
public record Member(String path, long size, String sha256, String kind) {
    /** All that a closure's folder holds now, by path. */
    static List<Member> in(Path closure) throws IOException {
        List<Member> members = new ArrayList<>();
        for (Listing.Entry entry : Listing.of(closure, folder -> {})) {
            if (entry.attributes().isSymbolicLink()) {
                byte[] target = Files.readSymbolicLink(entry.path()).toString().getBytes(UTF_8);
                members.add(new Member(entry.name(), target.length, Sha256.of(target), "link"));
            } else if (entry.attributes().isRegularFile()
                    && !entry.name().equals(Generated.CLOSURE)
                    && !entry.fileName().equals("Thumbs.db")) {
                CapturedFile file = CapturedFile.of(entry.path());
                members.add(new Member(entry.name(), file.size(), file.digest(), file.program() ? "program" : "file"));
            }
        }
        return members;
    }
}
