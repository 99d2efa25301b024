package dev.study.core.internal.plan;

import dev.study.core.Attempt;
import dev.study.core.StudyException;
import dev.study.core.TrialId;
import dev.study.core.internal.storage.ResultFolder;
import dev.study.core.result.Manifest;
import dev.study.core.result.Result;
import dev.study.spi.Node;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Checks that a quality study names an earlier capacity run, which showed that the very same set-up can finish the
 * work.
 */
public final class CapacityRunCheck {
    private CapacityRunCheck() {}

    /** The result that a quality study names. Other studies need none, and ignore one. */
    static @Nullable Path named(Node study, String purpose) {
        if (!purpose.equals("quality")) {
            return null;
        }
        if (!study.has("qualification")) {
            study.get("purpose")
                    .problem(
                            "a quality study needs a qualification",
                            "run this study with purpose: capacity first, then add qualification: <that result's folder>");
        }
        Node named = study.get("qualification");
        Optional<Path> path = named.path()
                .map(typed -> Files.exists(typed) ? typed : byId(named).orElse(typed));
        path.ifPresent(result -> named.origin().referencedFiles().add(result, named));
        return path.orElse(null);
    }

    /** Results lie where the command was run, which is the study's folder or one above it as a rule. */
    private static Optional<Path> byId(Node named) {
        return Stream.iterate(named.origin().folder().toAbsolutePath().normalize(), Objects::nonNull, Path::getParent)
                .map(folder -> folder.resolve(ResultFolder.USUAL_PARENT).resolve(named.text("")))
                .filter(Files::isDirectory)
                .findFirst();
    }

    /** Refuses the plan unless {@code earlier} qualifies it. */
    public static Manifest.Link verify(StudyPlan plan, Result earlier) {
        Manifest manifest = earlier.manifest();
        String refused = earlier.path() + " does not qualify this study: ";
        if (!manifest.definition().purpose().equals("capacity")) {
            throw StudyException.config(
                    refused + "its purpose is " + manifest.definition().purpose() + ", not capacity");
        }
        if (!manifest.fingerprint().equals(plan.fingerprint())) {
            throw StudyException.config(refused + "it differs in " + differences(plan, manifest.identity()));
        }
        UnstoredValueDigests.changed(plan, manifest).ifPresent(names -> {
            throw StudyException.config(refused + "it ran with another value of " + names);
        });
        FallbackProviderAddresses.moved(plan, earlier).ifPresent(why -> {
            throw StudyException.config(refused + why);
        });
        if (manifest.definition().concurrency() != plan.definition().concurrency()) {
            int was = manifest.definition().concurrency();
            throw StudyException.config(refused
                    + (was == ConcurrencyGroup.AUTOMATIC
                            ? "it ran with no concurrency set"
                            : "it ran at concurrency " + was));
        }
        if (manifest.replay() != null) {
            throw StudyException.config(refused + "it is a replay, which shows nothing about capacity");
        }
        for (TrialId trial : earlier.trials()) {
            Attempt attempt = earlier.trial(trial).attempt();
            if (attempt.failure() != null) {
                throw StudyException.config(
                        refused + trial + " failed: " + attempt.failure().message());
            }
            if (attempt.reused() != null) {
                throw StudyException.config(refused + trial + " was reused, so the whole was never run in one go");
            }
        }
        return new Manifest.Link(earlier.id(), earlier.seal());
    }

    /** Names the parts of the identity in which a plan differs from another. */
    public static String differences(StudyPlan plan, Map<String, String> other) {
        List<String> parts = new ArrayList<>();
        plan.identity().forEach((part, digest) -> {
            if (!digest.equals(other.get(part))) {
                parts.add(part);
            }
        });
        return parts.isEmpty() ? "bounds" : String.join(", ", parts);
    }
}
