package dev.study.drivers.internal.command;

import dev.study.core.internal.driver.Driver;
import dev.study.core.internal.driver.DriverKind;
import dev.study.core.internal.driver.StudyDeclaration;
import dev.study.drivers.internal.workspace.ArmExtension;
import dev.study.drivers.internal.workspace.ProcessArm;
import dev.study.spi.Node;
import java.util.List;

/**
 * Reads a {@code command: [argv]} arm, which runs any program once for each goal, with the input on stdin and the
 * product on stdout.
 */
public final class CommandArmKind implements DriverKind {
    private final ArmExtension extension;

    public CommandArmKind(ArmExtension extension) {
        this.extension = extension;
    }

    @Override
    public String key() {
        return "command";
    }

    @Override
    public Driver read(Node arm, StudyDeclaration declaration) {
        var processes = new ProcessArm(arm, declaration, List.of(key()), extension);
        return new CommandDriver(processes, processes.command(arm.get(key())));
    }
}
