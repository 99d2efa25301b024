package dev.study.api;

import dev.study.core.StudyException;
import dev.study.core.internal.driver.Declaration;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.Secrets;
import dev.study.core.internal.tree.Node;
import dev.study.core.result.Result;
import dev.study.drivers.internal.worker.Adapters;
import dev.study.drivers.internal.worker.InProcess;
import dev.study.grading.internal.Rubric;
import dev.study.grading.internal.assertion.Kinds;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The assertions that a stored result can be graded with. Closing stops the adapters that were started for them. */
final class Graders implements AutoCloseable {
    private final JsonNode study;
    private final Supplier<Node> declared;
    private final Path source;
    private final Path keptFiles;
    private final Map<String, String> environment;
    private final Map<String, InProcess> inProcess;
    private final Secrets secrets = new Secrets();
    private final AgentSpending spending = new AgentSpending();
    private @Nullable Adapters adapters;

    Graders(Result result, Map<String, String> environment, Map<String, InProcess> inProcess) {
        this(
                Planned.stored(result).json(),
                () -> Planned.declared(result),
                result.source(),
                result.path().resolve("blobs"),
                environment,
                inProcess);
    }

    /**
     * @param declared gives the study in a form from which its adapters can be started
     * @param source the folder that the study's paths are relative to
     */
    Graders(
            JsonNode study,
            Supplier<Node> declared,
            Path source,
            Path keptFiles,
            Map<String, String> environment,
            Map<String, InProcess> inProcess) {
        this.study = study;
        this.declared = declared;
        this.source = source;
        this.keptFiles = keptFiles;
        this.environment = environment;
        this.inProcess = inProcess;
    }

    Kinds kinds() {
        return Wiring.assertions(
                environment,
                source,
                new AdapterAssertion.Context(study, this::adapters, secrets, (node, value) -> {}),
                Json.object(),
                spending);
    }

    AgentSpending spending() {
        return spending;
    }

    /** The variables that a rubric, which was read with these kinds, hands to its programs. */
    List<String> passedBy(Rubric rubric) {
        return Stream.concat(
                        PassedVariables.of(rubric),
                        adapters == null ? Stream.empty() : PassedVariables.ofAdapters(study))
                .toList();
    }

    /** Only a rubric that uses them needs the adapters' files to be still there. */
    private Adapters adapters() {
        if (adapters == null) {
            if (!Files.isDirectory(source)) {
                throw StudyException.config("the study's adapters were in " + source
                        + ", which does not exist\n  fix: put it back, or grade by a rubric that needs no adapter");
            }
            var declaration = new Declaration(declared.get(), environment, secrets);
            adapters = new Wiring(declaration, inProcess).adapters;
            adapters.readGraders();
            adapters.showToGraders(keptFiles);
            declaration.problems().throwIfAny();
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
