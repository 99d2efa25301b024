package dev.study.drivers.internal.kinds;

import dev.study.core.internal.driver.DriverKind;
import java.util.List;

/** Adds the arms of kind {@code worker} and {@code java}, and those that a program passes as objects. */
public final class AdapterArms implements BuiltInArms {
    @Override
    public List<DriverKind> kinds(BuiltInArms.ArmServices services) {
        return services.adapters().kinds();
    }
}
