package dev.study.drivers.internal.workspace;

import dev.study.core.internal.driver.StudyDeclaration;
import dev.study.core.internal.plugin.Extensions;
import dev.study.process.internal.container.DeclaredContainer;
import dev.study.spi.Node;
import java.util.Optional;

/** Adds the environment that a {@code container} asks for, or scenarios that bring their own. */
public final class ContainerKind implements ArmEnvironment.Kind {
    @Override
    public Optional<ArmEnvironment> read(Node arm, StudyDeclaration declaration) {
        Optional<ContainerTasks> tasks = Extensions.of(declaration.root()).all(ContainerTasks.Source.class).stream()
                .flatMap(source -> source.read(arm, declaration).stream())
                .findFirst();
        return tasks.isPresent()
                        || arm.has(DeclaredContainer.KEY)
                        || declaration.root().has(DeclaredContainer.KEY)
                ? Optional.of(new ArmContainer(arm, declaration, tasks))
                : Optional.empty();
    }
}
