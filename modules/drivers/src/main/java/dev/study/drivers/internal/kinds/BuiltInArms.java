package dev.study.drivers.internal.kinds;

import dev.study.core.internal.driver.DriverKind;
import dev.study.core.internal.plugin.BuiltInExtension;
import dev.study.core.internal.plugin.ExtensionPoint;
import dev.study.core.internal.plugin.Extensions;
import dev.study.drivers.internal.GatewayExtension;
import dev.study.drivers.internal.worker.AdapterRegistry;
import dev.study.drivers.internal.worker.PluginArmKind;
import dev.study.models.internal.provider.ProviderRegistry;
import dev.study.spi.ArmKind;
import java.util.ArrayList;
import java.util.List;

/** An extension that adds some of Study's own kinds of arm. */
public interface BuiltInArms extends BuiltInExtension {
    /** What one study's arms share. */
    record ArmServices(ProviderRegistry providers, GatewayExtension gateway, AdapterRegistry adapters) {}

    List<DriverKind> kinds(ArmServices services);

    @Override
    default ExtensionPoint point() {
        return ExtensionPoint.ARM;
    }

    /** Study's own kinds, and then the plug-ins'. */
    static List<DriverKind> withPlugins(Extensions extensions, ArmServices services) {
        List<DriverKind> kinds = new ArrayList<>();
        extensions.all(BuiltInArms.class).forEach(own -> kinds.addAll(own.kinds(services)));
        extensions.all(ArmKind.class).forEach(plugin -> kinds.add(new PluginArmKind(plugin, extensions)));
        return kinds;
    }
}
