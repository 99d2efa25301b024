package dev.study.core.internal.dataset;

import dev.study.core.internal.plugin.BuiltInExtension;
import dev.study.core.internal.plugin.ExtensionPoint;
import dev.study.spi.DocumentOrigin;
import java.io.IOException;
import java.util.Set;

/** One of Study's own dataset readers, which get a file's text unzipped and decoded. */
interface TextDatasetReader extends BuiltInExtension {
    @Override
    default ExtensionPoint point() {
        return ExtensionPoint.DATASET;
    }

    /** @return whether every row could be read */
    boolean read(
            DatasetFileReader.Source source,
            String ending,
            DocumentOrigin origin,
            Set<String> expected,
            DatasetFileReader.Visitor visitor)
            throws IOException;
}
