package dev.study.drivers.internal.kinds;

import dev.study.core.internal.driver.DriverKind;
import dev.study.drivers.internal.command.CommandArmKind;
import java.util.List;

/** Adds the arms of kind {@code command}. */
public final class CommandArms implements BuiltInArms {
    @Override
    public List<DriverKind> kinds(BuiltInArms.ArmServices services) {
        return List.of(new CommandArmKind(services.gateway()));
    }
}
