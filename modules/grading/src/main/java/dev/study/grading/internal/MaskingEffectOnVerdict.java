package dev.study.grading.internal;

import dev.study.core.KeptFile;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.SecretRedactor;
import dev.study.core.result.TrialRecord;
import dev.study.grading.internal.assertion.ArmInfoForGraders;
import dev.study.grading.internal.assertion.Finding;
import dev.study.grading.internal.assertion.GraderInput;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import tools.jackson.databind.JsonNode;

/**
 * A passed value is masked wherever it appears, and it may be an ordinary word, as in {@code DB_PASSWORD=postgres}. What
 * was graded is then not what the arm wrote.
 */
final class MaskingEffectOnVerdict {
    static final String REASON =
            "; a passEnv value or a key was masked in this trial. If it is a setting, move it to env";

    private static final List<String> READ_FILES = List.of("file", "command", "adapter", "tests", "evaluate");
    private static final List<String> READ_EVIDENCE = List.of("tool", "evidence", "command", "adapter");

    private MaskingEffectOnVerdict() {}

    /** An assertion that holds the mask itself looks for a leak, and finds it as well in masked text. */
    static boolean couldExplain(Finding finding, GraderInput subject, JsonNode assertion) {
        boolean inDoubt = switch (finding.verdict()) {
            case UNSUCCESSFUL -> true;
            case ACHIEVED -> assertion.findValue("not") != null;
            // A labeller would be shown the masked text.
            case UNKNOWN, MEASURED -> finding.open() != null || finding.score() != null;
        };
        return inDoubt
                && subject.store().arms().stream().anyMatch(ArmInfoForGraders::masks)
                && !holdsMask(assertion)
                && readsMask(subject, assertion);
    }

    private static boolean readsMask(GraderInput subject, JsonNode assertion) {
        TrialRecord trial = subject.trial();
        boolean readsEvidence = has(assertion, READ_EVIDENCE);
        // A model is told a tool's answer as it is stored, so a mask there may have changed all that followed.
        return holdsMask(subject.output())
                || trial.evidence().stream()
                        .anyMatch(row -> (readsEvidence || row.event().equals("tool")) && holdsMask(row.value()))
                || (has(assertion, READ_FILES)
                        && trial.attempt().storedFiles().stream().anyMatch(file -> holdsMask(subject, file)))
                || (has(assertion, List.of("request"))
                        && trial.exchanges().get().stream().anyMatch(sent -> holdsMask(Json.of(sent.request()))));
    }

    private static boolean has(JsonNode assertion, List<String> kinds) {
        return kinds.stream().anyMatch(kind -> assertion.findValue(kind) != null);
    }

    private static boolean holdsMask(JsonNode value) {
        return !value.isMissingNode() && Json.text(value).contains(SecretRedactor.MASK);
    }

    private static boolean holdsMask(GraderInput subject, KeptFile file) {
        String blob = file.blob();
        try {
            return blob != null && SecretRedactor.maskIn(subject.store().blobs().apply(blob));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
