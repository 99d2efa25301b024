package dev.study.core.internal.plan;

import dev.study.core.internal.driver.ArmFileDigests;
import dev.study.core.internal.driver.Driver;
import dev.study.core.internal.io.Json;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * One arm of a checked study: its name, its driver and the digests of what it runs.
 *
 * @param fields those of a row that its templates name
 */
public record PlannedArm(
        String name,
        Driver driver,
        ArmFileDigests code,
        List<String> fields,
        String definitionDigest,
        String codeDigest) {
    static PlannedArm of(String name, Driver driver, ArmFileDigests code) {
        return new PlannedArm(
                name,
                driver,
                code,
                driver.templates().stream()
                        .flatMap(template -> template.fields().stream())
                        .toList(),
                Json.digest(driver.definition()),
                Json.digest(List.of(
                        code.agent(),
                        code.subject(),
                        code.assets(),
                        provider(driver, code),
                        new TreeMap<>(driver.addresses()))));
    }

    /** The digests of its pinned models, and of its providers' clients. */
    static Map<String, String> provider(Driver driver, ArmFileDigests code) {
        Map<String, String> digests = new TreeMap<>(driver.pins());
        code.provider().forEach((name, digest) -> digests.put("entry " + name, digest));
        return digests;
    }
}
