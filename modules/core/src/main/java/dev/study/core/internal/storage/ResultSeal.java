package dev.study.core.internal.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.study.core.StudyException;
import dev.study.core.internal.io.DurableFiles;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.Sha256;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import tools.jackson.databind.JsonNode;

/** Writes and verifies a result's seal: the digest of the list of its files' digests. */
public final class ResultSeal {
    private ResultSeal() {}

    record Stored(int format, String id) {}

    public static boolean exists(ResultFolder folder) {
        return Files.exists(folder.seal(), LinkOption.NOFOLLOW_LINKS);
    }

    /** Seals a folder whose files are all on the disk, replacing a half-made seal. Returns its id. */
    public static String write(ResultFolder folder) throws IOException {
        byte[] sums = ChecksumFile.list(folder.root(), ResultFolder.OUTSIDE_SEAL);
        String id = Sha256.of(sums);
        DurableFiles.publish(folder.sums(), sums, folder.local());
        DurableFiles.publish(folder.seal(), stored(ResultFolder.FORMAT, id), folder.local());
        return id;
    }

    /** Checks every sealed byte, and returns the seal's id. */
    public static String verify(ResultFolder folder) throws IOException {
        if (!Files.isRegularFile(folder.sums())) {
            throw ChecksumFile.refusal(folder.root(), ChecksumFile.FILE, "is missing");
        }
        if (!Files.isRegularFile(folder.seal())) {
            throw ChecksumFile.refusal(folder.root(), "seal.json", "is not a plain file");
        }
        byte[] seal = Files.readAllBytes(folder.seal());
        JsonNode claimed = Json.parseOrMissing(new String(seal, UTF_8));
        requireKnownFormat(folder.seal(), claimed);
        byte[] sums = Files.readAllBytes(folder.sums());
        String id = Sha256.of(sums);
        // The id is compared as JSON, so that a seal which another tool laid out differently still verifies.
        int format = Math.max(1, claimed.path("format").asInt(0));
        if (!claimed.equals(Json.parse(stored(format, id)))) {
            throw ChecksumFile.refusal(
                    folder.root(), "seal.json", "does not match " + ChecksumFile.FILE + ": one of them has changed");
        }
        ChecksumFile.verify(folder.root(), sums, ResultFolder.OUTSIDE_SEAL);
        return id;
    }

    /** Refuses a stored document that a later version wrote. */
    public static void requireKnownFormat(Path file, JsonNode document) {
        long format = document.path("format").asLong(0);
        if (format > ResultFolder.FORMAT) {
            throw StudyException.custody("%s has format %d, and this Study reads up to format %d: use a newer one"
                    .formatted(file, format, ResultFolder.FORMAT));
        }
    }

    private static byte[] stored(int format, String id) {
        return Json.pretty(new Stored(format, id)).getBytes(UTF_8);
    }
}
