package dev.study.grading.internal;

import dev.study.core.KeptFile;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.Secrets;
import dev.study.grading.Verdict;
import dev.study.grading.internal.assertion.Subject;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import tools.jackson.databind.JsonNode;

/**
 * A variable that is named like a key is masked wherever its value appears, and that value may be an ordinary word, as
 * in {@code DB_PASSWORD: postgres}. What was graded is then not what the arm wrote.
 */
final class Masking {
    static final String REASON = "; the value of a variable that is named like a key was masked in what the arm wrote."
            + " Give that variable another name or value";

    private static final List<String> READ_FILES = List.of("file", "command", "adapter", "tests", "evaluate");

    private Masking() {}

    /** An assertion that holds the mask itself looks for a leak, and finds it as well in masked text. */
    static boolean couldExplain(Verdict verdict, Subject subject, JsonNode assertion) {
        return verdict != Verdict.UNKNOWN
                && subject.store().drivers().stream().anyMatch(Masking::hasKey)
                && (verdict == Verdict.UNSUCCESSFUL || assertion.findValue("not") != null)
                && !holdsMask(assertion)
                && (holdsMask(subject.output())
                        || (READ_FILES.stream().anyMatch(kind -> assertion.findValue(kind) != null)
                                && subject.trial().attempt().files().stream()
                                        .anyMatch(file -> holdsMask(subject, file))));
    }

    private static boolean hasKey(JsonNode driver) {
        return driver.has("env")
                && driver.path("env")
                        .propertyStream()
                        .anyMatch(variable -> holdsMask(variable.getValue())
                                || (Json.text(variable.getValue()).equals("passed")
                                        && Secrets.namedLikeAKey(variable.getKey())));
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
