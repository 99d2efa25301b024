package dev.study.grading.internal;

import dev.study.core.KeptFile;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.Secrets;
import dev.study.grading.internal.assertion.Subject;
import java.io.IOException;
import java.io.UncheckedIOException;
import tools.jackson.databind.JsonNode;

/**
 * A variable that is named like a key is masked wherever its value appears, and that value may be an ordinary word, as
 * in {@code DB_PASSWORD: password}. What was graded is then not what the arm wrote.
 */
final class Masking {
    static final String REASON = "; the value of a variable that is named like a key was masked in what the arm wrote."
            + " Give that variable another name or value";

    private Masking() {}

    /** An assertion that holds the mask itself looks for a leak, and finds it as well in masked text. */
    static boolean altered(Subject subject, JsonNode assertion) {
        return subject.store().drivers().stream()
                        .anyMatch(driver -> driver.path("env").valueStream().anyMatch(Masking::holdsMask))
                && !holdsMask(assertion)
                && (holdsMask(subject.output())
                        || subject.trial().attempt().files().stream().anyMatch(file -> holdsMask(subject, file)));
    }

    private static boolean holdsMask(JsonNode value) {
        return Json.text(value).contains(Secrets.MASK);
    }

    private static boolean holdsMask(Subject subject, KeptFile file) {
        String blob = file.blob();
        try {
            return blob != null && Secrets.maskIn(subject.store().blobs().apply(blob));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
