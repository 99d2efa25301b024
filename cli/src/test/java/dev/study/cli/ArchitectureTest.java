package dev.study.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final List<String> BELOW_API =
            List.of("core", "process", "models", "adapter", "drivers", "grading", "evaluator", "report");

    /** The command goes through the API for all that it does, and names the types that the API hands it. */
    private static final Map<String, List<String>> MAY_USE = Map.of(
            "core",
            List.of(),
            "process",
            List.of("core"),
            "models",
            List.of("core", "process"),
            "adapter",
            List.of(),
            "drivers",
            List.of("core", "process", "models", "adapter"),
            "grading",
            List.of("core", "process", "models"),
            "evaluator",
            List.of("core", "process", "models", "grading"),
            "report",
            List.of("core", "grading", "evaluator"),
            "api",
            BELOW_API,
            "cli",
            List.of("api", "core", "models", "grading", "evaluator", "report"));

    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(location -> !location.contains("test-classes"))
            .importPackages("dev.study");

    @Test
    void aModuleUsesOnlyThoseListedForIt() {
        MAY_USE.forEach((module, allowed) -> {
            String[] barred = MAY_USE.keySet().stream()
                    .filter(other -> !other.equals(module) && !allowed.contains(other))
                    .map(other -> "dev.study." + other + "..")
                    .toArray(String[]::new);
            noClasses()
                    .that()
                    .resideInAPackage("dev.study." + module + "..")
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(barred)
                    .check(CLASSES);
        });
    }

    @Test
    void packagesHaveNoCycles() {
        slices().matching("dev.study.(**)").should().beFreeOfCycles().check(CLASSES);
    }
}
