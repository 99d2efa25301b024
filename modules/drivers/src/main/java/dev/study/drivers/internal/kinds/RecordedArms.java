package dev.study.drivers.internal.kinds;

import dev.study.core.internal.driver.DriverKind;
import dev.study.drivers.internal.RecordedArmKind;
import java.util.List;

/** Adds the arms of kind {@code recorded}. */
public final class RecordedArms implements BuiltInArms {
    @Override
    public List<DriverKind> kinds(BuiltInArms.ArmServices services) {
        return List.of(new RecordedArmKind());
    }
}
