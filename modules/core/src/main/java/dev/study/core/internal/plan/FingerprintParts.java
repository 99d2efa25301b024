package dev.study.core.internal.plan;

import dev.study.core.internal.dataset.ScenarioFile;
import dev.study.core.internal.driver.ArmIdentity;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.Sha256;
import dev.study.core.internal.plugin.Extensions;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * Computes the digests that make up a study's fingerprint, one for each part, such as the agent or the fixtures, so
 * that a difference can be named.
 */
final class FingerprintParts {
    private enum Part {
        AGENT,
        INSTRUMENT,
        FIXTURES
    }

    private FingerprintParts() {}

    /** {@code instrument} is the digest of Study's own code, and {@code profile} the settings that apply to all arms. */
    static Map<String, String> of(
            List<PlannedArm> arms,
            ScenarioFile scenarios,
            String instrument,
            Map<String, String> plugins,
            List<?> profile) {
        Map<String, String> identity = new LinkedHashMap<>();
        identity.put(
                "agent",
                Json.digest(each(
                        arms,
                        arm -> List.of(
                                arm.name(),
                                arm.definitionDigest(),
                                found(arm, Part.AGENT),
                                arm.code().agent()))));
        identity.put("subject", Json.digest(each(arms, arm -> arm.code().subject())));
        identity.put("provider", Json.digest(each(arms, arm -> PlannedArm.provider(arm.driver(), arm.code()))));
        identity.put("instrument", Json.digest(List.of(instrument, each(arms, arm -> found(arm, Part.INSTRUMENT)))));
        identity.put(
                "fixtures",
                Json.digest(List.of(
                        digest(scenarios),
                        each(
                                arms,
                                arm -> List.of(
                                        found(arm, Part.FIXTURES), arm.code().assets())))));
        identity.put("profile", Json.digest(profile));
        if (!plugins.isEmpty()) {
            identity.put(Extensions.KEY, Json.digest(plugins));
        }
        return identity;
    }

    private static List<Object> each(List<PlannedArm> arms, Function<PlannedArm, Object> fact) {
        return arms.stream().map(fact).toList();
    }

    /** The files of one part among those that the arm's driver found by itself. */
    private static Map<String, String> found(PlannedArm arm, Part part) {
        ArmIdentity identity = arm.driver();
        Set<String> fixtures = identity.fixtures();
        Map<String, String> found = new TreeMap<>(identity.captured());
        Part own = identity.isAdapter() ? Part.INSTRUMENT : Part.AGENT;
        found.entrySet()
                .removeIf(file -> part != (fixtures.contains(file.getKey()) ? Part.FIXTURES : own)
                        || (part == own && arm.code().covers(file.getKey(), file.getValue())));
        return found;
    }

    private static String digest(ScenarioFile scenarios) {
        try {
            MessageDigest digest = Sha256.start();
            scenarios.copyTo(new DigestOutputStream(OutputStream.nullOutputStream(), digest));
            return Sha256.hex(digest);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
