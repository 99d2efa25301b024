package dev.study.drivers.internal.command;

import dev.study.core.internal.driver.Declaration;
import dev.study.core.internal.driver.Driver;
import dev.study.core.internal.driver.DriverKind;
import dev.study.core.internal.tree.Node;
import dev.study.drivers.internal.workspace.Extension;
import dev.study.drivers.internal.workspace.ProcessArm;
import java.util.List;

/** {@code command: [argv]} runs any program once for each goal, with the input on stdin and the product on stdout. */
public final class CommandKind implements DriverKind {
    private final Extension extension;

    public CommandKind(Extension extension) {
        this.extension = extension;
    }

    @Override
    public String key() {
        return "command";
    }

    @Override
    public Driver read(Node arm, Declaration declaration) {
        var processes = new ProcessArm(arm, declaration, List.of(key()), extension);
        return new CommandDriver(processes, processes.command(arm.get(key())));
    }
}
