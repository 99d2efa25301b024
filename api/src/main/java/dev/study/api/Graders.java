package dev.study.api;

import dev.study.core.StudyException;
import dev.study.core.internal.driver.Declaration;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.Secrets;
import dev.study.core.result.Result;
import dev.study.drivers.internal.worker.Adapters;
import dev.study.drivers.internal.worker.InProcess;
import dev.study.grading.internal.assertion.Kinds;
import java.nio.file.Files;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The assertions that a stored result can be graded with. Closing stops the adapters that were started for them. */
final class Graders implements AutoCloseable {
    private final Result result;
    private final Map<String, String> environment;
    private final Map<String, InProcess> inProcess;
    private final Secrets secrets = new Secrets();
    private @Nullable Adapters adapters;

    Graders(Result result, Map<String, String> environment, Map<String, InProcess> inProcess) {
        this.result = result;
        this.environment = environment;
        this.inProcess = inProcess;
    }

    Kinds kinds() {
        JsonNode study = Planned.stored(result).json();
        return Wiring.assertions(
                environment,
                result.source(),
                new AdapterAssertion.Context(study, this::adapters, secrets, (node, value) -> {}),
                Json.object());
    }

    /** Only a rubric that uses them needs the adapters' files to be still there. */
    private Adapters adapters() {
        if (adapters == null) {
            if (!Files.isDirectory(result.source())) {
                throw StudyException.config("the study's adapters were in " + result.source()
                        + ", which does not exist\n  fix: put it back, or grade by a rubric that needs no adapter");
            }
            var declaration = new Declaration(Planned.declared(result), environment, secrets);
            adapters = new Wiring(declaration, inProcess).adapters;
            adapters.readGraders();
            adapters.showToGraders(result.path().resolve("blobs"));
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
