package dev.study.core.internal.plan;

import dev.study.core.internal.driver.Code;
import dev.study.core.internal.driver.Driver;
import dev.study.core.internal.io.Json;
import java.util.List;
import java.util.TreeMap;

/**
 * One of the things that a study compares.
 *
 * @param fields those of a row that its templates name
 */
public record Arm(
        String name, Driver driver, Code code, List<String> fields, String definitionDigest, String codeDigest) {
    static Arm of(String name, Driver driver, Code code) {
        return new Arm(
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
                        new TreeMap<>(driver.pins()),
                        new TreeMap<>(driver.addresses()))));
    }
}
