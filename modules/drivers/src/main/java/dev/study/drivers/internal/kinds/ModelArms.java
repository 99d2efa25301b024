package dev.study.drivers.internal.kinds;

import dev.study.core.internal.driver.DriverKind;
import dev.study.drivers.internal.agent.ModelArmKind;
import java.util.List;

/** Adds the arms of kind {@code model} and {@code script}. */
public final class ModelArms implements BuiltInArms {
    @Override
    public List<DriverKind> kinds(BuiltInArms.ArmServices services) {
        return List.of(ModelArmKind.model(services.providers()), ModelArmKind.script(services.providers()));
    }
}
