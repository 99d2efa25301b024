package dev.study.core.internal.plan;

import dev.study.core.internal.driver.Driver;
import dev.study.core.internal.io.Json;

/** One of the things that a study compares. */
public record Arm(String name, Driver driver, String definitionDigest) {
    static Arm of(String name, Driver driver) {
        return new Arm(name, driver, Json.digest(driver.definition()));
    }
}
