package dev.study.drivers.internal.workspace;

import dev.study.core.internal.dataset.FieldTemplate;
import dev.study.core.internal.driver.StudyDeclaration;
import dev.study.core.internal.driver.TrialContext;
import dev.study.core.internal.plugin.BuiltInExtension;
import dev.study.core.internal.plugin.ExtensionPoint;
import dev.study.process.internal.container.Container;
import dev.study.process.internal.container.ContainerSettings;
import dev.study.process.internal.container.DeclaredContainer;
import dev.study.spi.Node;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Scenarios that bring a container of their own, and act in it, as one arm meets them. */
public interface ContainerTasks {
    /** An extension that knows a kind of such scenarios. */
    interface Source extends BuiltInExtension {
        /** Nothing if the study has none of its kind. Mistakes are noted on the nodes. */
        Optional<ContainerTasks> read(Node arm, StudyDeclaration declaration);

        @Override
        default ExtensionPoint point() {
            return ExtensionPoint.ARM;
        }
    }

    /** What it does in one trial's container. */
    interface InTrial {
        /** For the arm's processes. The arm's own outrank them. */
        Map<String, String> variables();

        /**
         * Called last, after a failure too. The gateway is closed, and what the arm left in the background still runs.
         * It may close the container.
         */
        void closing() throws IOException;
    }

    /** They name the fields that it reads from a row or a trial. */
    List<FieldTemplate> templates();

    /** Members to add to the {@code container} of the arm's definition. */
    ObjectNode definition(DeclaredContainer declared);

    /** Notes why the arm cannot run this row. Returns whether its images are worth making ready. */
    boolean check(Function<String, JsonNode> row, DeclaredContainer declared);

    /** The row's container, with what the study declares laid over it. */
    ContainerSettings settings(Function<String, JsonNode> row, DeclaredContainer declared) throws IOException;

    /** A digest of whatever else decides a trial of this row. The first call makes its other images ready. */
    String digest(Function<String, JsonNode> row, DeclaredContainer declared) throws IOException;

    /** A shell command that a trial's container starts with. */
    String preparation();

    /** Called before the arm's first process. */
    InTrial open(TrialContext trial, Container container, DeclaredContainer declared) throws IOException;
}
