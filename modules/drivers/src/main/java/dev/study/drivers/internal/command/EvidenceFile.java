package dev.study.drivers.internal.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.study.core.Cause;
import dev.study.core.Failure;
import dev.study.core.internal.driver.TrialContext;
import dev.study.core.internal.io.Json;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/** The file that {@code STUDY_EVIDENCE} names, in which a program hands in evidence as lines of JSON. */
final class EvidenceFile {
    static final String VARIABLE = "STUDY_EVIDENCE";

    /** Graders take these rows as Study's own observations, so the program under test may not write them. */
    private static final Set<String> STUDYS_OWN =
            Set.of("tool", "denial", "thinking", "summary", "window", "stderr", "malformed");

    private static final int MOST_BYTES = 16 << 20;
    private static final int MOST_ROWS = 10_000;

    private EvidenceFile() {}

    /** Stores the file's rows in the trial and removes it. A mistake fails the trial, unless it has failed already. */
    static void collect(Path file, TrialContext trial) {
        if (!Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
            return;
        }
        // A link could lead out of a sandbox, and a pipe would never end.
        if (!Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)) {
            trial.fail(Failure.of(Cause.CONTENT, VARIABLE + " is not a plain file"));
            return;
        }
        try (InputStream in = Files.newInputStream(file, LinkOption.NOFOLLOW_LINKS)) {
            byte[] bytes = in.readNBytes(MOST_BYTES + 1);
            Files.delete(file);
            store(bytes, trial).ifPresent(trial::fail);
        } catch (IOException e) {
            trial.fail(Failure.of(Cause.CONTENT, VARIABLE + " could not be read: " + Text.reason(e)));
        }
    }

    private static Optional<Failure> store(byte[] bytes, TrialContext trial) {
        String text = new String(bytes, UTF_8).replaceFirst("^\uFEFF", "");
        if (bytes.length > MOST_BYTES
                || text.lines().filter(line -> !line.isBlank()).count() > MOST_ROWS) {
            return Optional.of(Failure.of(
                    Cause.CAPACITY, VARIABLE + " may hold 16 MiB and " + Text.count(MOST_ROWS, "row") + " for a goal"));
        }
        Iterator<String> lines = text.lines().iterator();
        for (int number = 1; lines.hasNext(); number++) {
            String line = lines.next();
            if (!line.isBlank()) {
                JsonNode row = Json.parseOrMissing(line);
                String event = row.path("event").stringValueOpt().orElse("").strip();
                if (event.isEmpty() || event.length() > 200 || !row.has("value")) {
                    return mistake(
                            number, "write one JSON object, such as {\"event\": \"passage\", \"value\": \"p7\"}");
                }
                if (STUDYS_OWN.contains(event.toLowerCase(Locale.ROOT))) {
                    return mistake(number, Text.quote(event) + " is an event of Study's own, so choose another name");
                }
                trial.evidence(event, row.path("value"));
            }
        }
        return Optional.empty();
    }

    private static Optional<Failure> mistake(int line, String fix) {
        return Optional.of(Failure.of(Cause.CONTENT, VARIABLE + ", line " + line + ": " + fix));
    }
}
