package dev.study.core.internal.plugin;

import dev.study.spi.ArmKind;
import dev.study.spi.AssertionKind;
import dev.study.spi.DatasetReader;
import dev.study.spi.Extension;

/** What can be extended. Each has a public interface, and a definition in the study file's JSON Schema. */
public enum ExtensionPoint {
    ARM(ArmKind.class, "arm"),
    ASSERTION(AssertionKind.class, "assertion"),
    DATASET(DatasetReader.class, "dataset");

    private final Class<? extends Extension> type;
    private final String definition;

    ExtensionPoint(Class<? extends Extension> type, String definition) {
        this.type = type;
        this.definition = definition;
    }

    /** Its name under the schema's {@code definitions}. */
    public String definition() {
        return definition;
    }

    public boolean has(Extension extension) {
        return extension instanceof BuiltInExtension own ? own.point() == this : type.isInstance(extension);
    }
}
