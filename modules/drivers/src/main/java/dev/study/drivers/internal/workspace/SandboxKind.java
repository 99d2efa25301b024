package dev.study.drivers.internal.workspace;

import dev.study.core.internal.driver.StudyDeclaration;
import dev.study.spi.Node;
import java.util.Optional;

/** Adds the environment that {@code sandbox: true} asks for. */
public final class SandboxKind implements ArmEnvironment.Kind {
    @Override
    public Optional<ArmEnvironment> read(Node arm, StudyDeclaration declaration) {
        return arm.get("sandbox").flag(false) ? Optional.of(new ArmSandbox(arm, declaration)) : Optional.empty();
    }
}
