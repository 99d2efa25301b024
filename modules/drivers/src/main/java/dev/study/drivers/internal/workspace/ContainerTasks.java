package dev.study.drivers.internal.workspace;

import dev.study.core.internal.dataset.FieldTemplate;
import dev.study.core.internal.driver.StudyDeclaration;
import dev.study.core.internal.driver.TrialContext;
import dev.study.core.internal.plugin.BuiltInExtension;
import dev.study.core.internal.plugin.ExtensionPoint;
import dev.study.process.internal.container.Container;
import dev.study.process.internal.container.ContainerEngine;
import dev.study.process.internal.container.ContainerSettings;
import dev.study.process.internal.container.DeclaredContainer;
import dev.study.spi.Node;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;

/** Scenarios that bring a container of their own, and may act in it. Each method may fail the trial. */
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

    /** They name the fields that it reads from a row or a trial. */
    List<FieldTemplate> templates();

    /** Asked for each scenario when the study is checked, and for each trial. What the study declares is laid over it. */
    ContainerSettings settings(Function<String, JsonNode> row, ContainerEngine engine, DeclaredContainer declared)
            throws IOException;

    /** Digests of whatever else decides a trial of this row, by name, for the fingerprint. */
    default Map<String, String> captured(Function<String, JsonNode> row) {
        return Map.of();
    }

    /** Called before the arm's first process. */
    default void opened(TrialContext trial, Container container, DeclaredContainer declared) throws IOException {}

    /** Called when the arm has done a goal, if it got that far. */
    default void goalDone(TrialContext trial, Container container, DeclaredContainer declared) throws IOException {}

    /**
     * Called last, after a failure too. The gateway is closed, and what the arm left in the background still runs. It
     * may close the container.
     */
    default void closing(TrialContext trial, Container container, DeclaredContainer declared) throws IOException {}
}
