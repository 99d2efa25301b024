package dev.study.core.internal.storage;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.study.core.Attempt;
import dev.study.core.internal.io.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;

/** Looks for trials that another result has completed. It serves only a hint, so it verifies nothing and stops early. */
public final class RepeatedTrials {
    private static final String ATTEMPT = "\"type\":\"" + JournalRowType.ATTEMPT + '"';

    private RepeatedTrials() {}

    public static boolean anyIn(ResultFolder earlier, Set<String> keys) {
        for (int number = 1; Files.exists(earlier.segment(number)); number++) {
            try (Stream<String> lines = Files.lines(earlier.segment(number), ISO_8859_1)) {
                if (lines.filter(line -> line.contains(ATTEMPT))
                        .flatMap(line -> JournalRow.decode(line.getBytes(ISO_8859_1)).stream())
                        .filter(row -> row.type() == JournalRowType.ATTEMPT)
                        .map(row -> attempt(earlier, row))
                        .anyMatch(attempt -> attempt.completed() && keys.contains(attempt.key()))) {
                    return true;
                }
            } catch (IOException | UncheckedIOException | JacksonException unreadable) {
                return false;
            }
        }
        return false;
    }

    private static Attempt attempt(ResultFolder folder, JournalRow row) {
        try {
            return Json.read(row.content(folder), Attempt.class);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
