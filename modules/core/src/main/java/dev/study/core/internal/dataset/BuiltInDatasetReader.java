package dev.study.core.internal.dataset;

import dev.study.core.internal.plugin.BuiltInExtension;
import dev.study.core.internal.plugin.ExtensionPoint;
import java.io.IOException;

/**
 * One of Study's own dataset readers. Its {@link #names()} are file endings. Every start loads these classes, so one
 * that needs a large library leaves that to another class.
 */
interface BuiltInDatasetReader extends BuiltInExtension {
    @Override
    default ExtensionPoint point() {
        return ExtensionPoint.DATASET;
    }

    /** @return whether every row could be read */
    boolean read(DatasetFile file, DatasetFileReader.Visitor visitor) throws IOException;
}
