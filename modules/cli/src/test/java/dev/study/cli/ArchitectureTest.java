package dev.study.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.study.testkit.Slow;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

@Slow
class ArchitectureTest {
    private static final List<String> BELOW_API = List.of(
            "spi", "core", "process", "models", "adapter", "drivers", "grading", "evaluator", "report", "cluster");

    /** The command runs studies only through the API, and names the types that the API hands it. */
    private static final Map<String, List<String>> MAY_USE = Map.ofEntries(
            Map.entry("testkit", List.of()),
            Map.entry("spi", List.of()),
            Map.entry("core", List.of("spi")),
            Map.entry("process", List.of("spi", "core")),
            Map.entry("models", List.of("spi", "core", "process")),
            Map.entry("adapter", List.of()),
            Map.entry("drivers", List.of("spi", "core", "process", "models", "adapter")),
            Map.entry("grading", List.of("spi", "core", "process", "models")),
            Map.entry("evaluator", List.of("spi", "core", "process", "models", "grading")),
            Map.entry("report", List.of("spi", "core", "grading", "evaluator")),
            Map.entry("cluster", List.of("spi", "core", "grading")),
            Map.entry("api", BELOW_API),
            Map.entry("interchange", List.of("spi", "core", "process", "models", "grading", "report", "api")),
            Map.entry("temporal", List.of("spi", "core", "cluster", "api")),
            Map.entry("junit", List.of("spi", "core", "grading", "report", "api")),
            Map.entry(
                    "cli",
                    List.of(
                            "spi",
                            "core",
                            "process",
                            "models",
                            "grading",
                            "evaluator",
                            "report",
                            "api",
                            "interchange",
                            "temporal")));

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
