package dev.study.evaluator.internal.run;

import dev.study.core.StudyException;
import dev.study.core.internal.custody.Checksums;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.Secrets;
import dev.study.core.internal.io.Text;
import dev.study.evaluator.Decision;
import dev.study.evaluator.internal.observe.Clock;
import dev.study.evaluator.internal.store.Ledger;
import dev.study.evaluator.internal.store.Review;
import dev.study.evaluator.internal.store.Stored;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Set;

/** Admits an evaluation's stored answers again, with no action and no model. */
public final class Replay {
    private Replay() {}

    /** @param code the digest of the evaluator's code as it is now */
    public static Stored run(Stored original, Path out, String code) {
        Review review = Review.read(original);
        try {
            if (Destinations.real(out).startsWith(original.path().toRealPath())) {
                throw StudyException.config(
                        out + " lies inside the record, which is sealed\n  fix: name a folder outside it");
            }
            Destinations.requireNew(original.path().toRealPath(), out, null);
            var clock = new Clock(Long.MAX_VALUE, () -> false);
            try (var ledger = new Ledger(out, new Secrets(), clock::elapsed)) {
                Decision.Identities was = original.decision().identities();
                var identities = new Decision.Identities(
                        was.artifact(), was.manifest(), was.targets(), Review.identity(code, review.agents()));
                ledger.append(
                        "start",
                        Json.object()
                                .put("created", Instant.now().toString())
                                .put("replayOf", original.seal())
                                .set("identities", Json.of(identities)));
                for (String name : Checksums.files(original.path(), Set.of())) {
                    if (name.matches("(facts|targets|turns)/.*|declaration\\.json|artifact\\.json")) {
                        ledger.write(name, Review.bytes(original.path(), name));
                    }
                }
                review.observations().forEach(ledger::adopt);
                return review.conclude(
                        ledger,
                        identities,
                        new Decision.Cost(
                                0,
                                0,
                                clock.elapsed(),
                                0,
                                BigDecimal.ZERO,
                                original.decision().usage().models()));
            }
        } catch (IOException | UncheckedIOException e) {
            throw StudyException.custody("cannot write the replay's record: " + Text.reason(e));
        }
    }
}
