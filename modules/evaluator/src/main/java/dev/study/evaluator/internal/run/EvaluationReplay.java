package dev.study.evaluator.internal.run;

import dev.study.core.StudyException;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.SecretRedactor;
import dev.study.core.internal.storage.ChecksumFile;
import dev.study.evaluator.Decision;
import dev.study.evaluator.internal.observe.EvaluationClock;
import dev.study.evaluator.internal.store.DecisionInputs;
import dev.study.evaluator.internal.store.EvaluationWriter;
import dev.study.evaluator.internal.store.StoredEvaluation;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Set;

/** Decides a stored evaluation again by validating its stored answers, with no action and no model. */
public final class EvaluationReplay {
    private EvaluationReplay() {}

    /** @param code the digest of the evaluator's code as it is now */
    public static StoredEvaluation run(StoredEvaluation original, Path out, String code) {
        DecisionInputs review = DecisionInputs.read(original);
        try {
            if (OutputFolderCheck.real(out).startsWith(original.path().toRealPath())) {
                throw StudyException.config(
                        out + " lies inside the record, which is sealed\n  fix: name a folder outside it");
            }
            OutputFolderCheck.requireNew(original.path().toRealPath(), out, null);
            var clock = new EvaluationClock(Long.MAX_VALUE, () -> false);
            try (var writer = new EvaluationWriter(out, new SecretRedactor(), clock::elapsed)) {
                Decision.Identities was = original.decision().identities();
                var identities = new Decision.Identities(
                        was.artifact(), was.manifest(), was.targets(), DecisionInputs.identity(code, review.agents()));
                writer.append(
                        "start",
                        Json.object()
                                .put("created", Instant.now().toString())
                                .put("replayOf", original.seal())
                                .set("identities", Json.of(identities)));
                for (String name : ChecksumFile.files(original.path(), Set.of())) {
                    if (name.matches("(facts|targets|turns)/.*|declaration\\.json|artifact\\.json")) {
                        writer.write(name, DecisionInputs.bytes(original.path(), name));
                    }
                }
                review.observations().forEach(writer::adopt);
                return review.conclude(
                        writer,
                        identities,
                        new Decision.Cost(
                                0,
                                0,
                                clock.elapsed(),
                                0,
                                0L,
                                0L,
                                0L,
                                BigDecimal.ZERO,
                                original.decision().usage().models()));
            }
        } catch (IOException | UncheckedIOException e) {
            throw StudyException.custody("cannot write the replay's record: " + Text.reason(e));
        }
    }
}
