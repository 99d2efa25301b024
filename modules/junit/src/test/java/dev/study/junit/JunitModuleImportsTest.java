package dev.study.junit;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import org.junit.jupiter.api.Test;

class JunitModuleImportsTest {
    @Test
    void theModuleUsesOnlyTheApiAndTheTypesThatItHandsOut() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "dev.study..internal..", "dev.study.drivers..", "dev.study.process..", "dev.study.models..")
                .check(new ClassFileImporter()
                        .withImportOption(location -> !location.contains("test-classes"))
                        .importPackages("dev.study.junit"));
    }
}
