package dev.study.api;

import dev.study.core.StudyException;
import dev.study.core.internal.driver.StudyDeclaration;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.SecretRedactor;
import dev.study.core.result.Result;
import dev.study.drivers.internal.closure.OriginalStudyLocator;
import dev.study.drivers.internal.worker.AdapterRegistry;
import dev.study.evaluator.internal.assertion.EvaluateAssertionBudget;
import dev.study.grading.internal.GraderEnvironmentVariables;
import dev.study.grading.internal.Rubric;
import dev.study.grading.internal.assertion.GraderKindRegistry;
import dev.study.spi.Node;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Supplies the kinds of assertion that a stored result can be graded with. Closing stops the adapters that were started
 * for them.
 */
final class RegradingContext implements AutoCloseable {
    private final JsonNode study;
    private final Supplier<Node> declared;
    private final Path source;
    private final Path keptFiles;
    private final Map<String, String> environment;
    private final InProcessCode inProcess;
    private final SecretRedactor secrets = new SecretRedactor();
    private final EvaluateAssertionBudget spending = new EvaluateAssertionBudget();
    private @Nullable AdapterRegistry adapters;

    RegradingContext(Result result, Map<String, String> environment, InProcessCode inProcess) {
        this(
                OriginalStudyLocator.stored(result).json(),
                () -> OriginalStudyLocator.declared(result),
                result.source(),
                result.path().resolve("blobs"),
                environment,
                inProcess);
    }

    /**
     * @param declared gives the study in a form from which its adapters can be started
     * @param source the folder that the study's paths are relative to
     */
    RegradingContext(
            JsonNode study,
            Supplier<Node> declared,
            Path source,
            Path keptFiles,
            Map<String, String> environment,
            InProcessCode inProcess) {
        this.study = study;
        this.declared = declared;
        this.source = source;
        this.keptFiles = keptFiles;
        this.environment = environment;
        this.inProcess = inProcess;
    }

    GraderKindRegistry kinds() {
        return ModuleWiring.assertions(
                environment,
                source,
                ModuleWiring.grading(study, this::adapters, secrets, (node, value) -> {}),
                Json.object(),
                spending,
                inProcess);
    }

    EvaluateAssertionBudget spending() {
        return spending;
    }

    /** The variables that a rubric, which was read with these kinds, hands to its programs. */
    List<String> passedBy(Rubric rubric) {
        return Stream.concat(
                        GraderEnvironmentVariables.of(rubric),
                        adapters == null
                                ? Stream.empty()
                                : GraderEnvironmentVariables.ofArms(study, AdapterRegistry::grades))
                .toList();
    }

    /** Only a rubric that uses them needs the adapters' files to be still there. */
    private AdapterRegistry adapters() {
        if (adapters == null) {
            if (!Files.isDirectory(source)) {
                throw StudyException.config("the study's adapters were in " + source
                        + ", which does not exist\n  fix: put it back, or grade by a rubric that needs no adapter");
            }
            var declaration = new StudyDeclaration(declared.get(), environment, secrets);
            adapters = new ModuleWiring(declaration, inProcess).adapters;
            adapters.readGraders();
            adapters.showToGraders(keptFiles);
            declaration.problems().throwIfAny(StudyException::config);
        }
        return adapters;
    }

    @Override
    public void close() {
        if (adapters != null) {
            adapters.close();
        }
    }
}
