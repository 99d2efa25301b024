package dev.study.core.internal.dataset;

import java.io.IOException;
import java.util.List;

/** Adds datasets in Excel workbooks. */
public final class WorkbookDatasets implements BuiltInDatasetReader {
    @Override
    public List<String> names() {
        return List.of("xlsx", "xlsm");
    }

    @Override
    public boolean read(DatasetFile file, DatasetFileReader.Visitor visitor) throws IOException {
        return WorkbookRowReader.read(file, visitor);
    }
}
