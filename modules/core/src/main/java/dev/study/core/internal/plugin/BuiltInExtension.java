package dev.study.core.internal.plugin;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.study.core.StudyException;
import dev.study.core.internal.io.Json;
import dev.study.spi.Extension;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.util.Collection;

/** One of Study's own extensions. It may add several kinds, and sees more of Study than a plug-in does. */
public interface BuiltInExtension extends Extension {
    ExtensionPoint point();

    @Override
    default String name() {
        return getClass().getSimpleName();
    }

    /** The names that no plug-in may take. */
    default Collection<String> names() {
        return Json.parse(schema()).propertyNames();
    }

    /** Messages list the lower first, whatever the order of the class path. */
    default int rank() {
        return 0;
    }

    /** The resource {@code NAME.schema.json} beside its class, if there is one. */
    @Override
    default String schema() {
        try (var part = getClass().getResourceAsStream(name() + ".schema.json")) {
            return part == null ? "{}" : new String(part.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw StudyException.fault("cannot read Study's own code: " + Text.reason(e));
        }
    }
}
