package dev.study.drivers.internal.kinds;

import dev.study.core.internal.driver.DriverKind;
import dev.study.drivers.internal.http.HttpArmKind;
import java.util.List;

/** Adds the arms of kind {@code http}. */
public final class HttpArms implements BuiltInArms {
    @Override
    public List<DriverKind> kinds(BuiltInArms.ArmServices services) {
        return List.of(new HttpArmKind());
    }
}
