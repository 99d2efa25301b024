package dev.study.core.internal.dataset;

import java.io.IOException;
import java.util.List;

/** Adds datasets in CSV and TSV. */
public final class TableDatasets implements BuiltInDatasetReader {
    @Override
    public List<String> names() {
        return List.of("csv", "tsv", "tab", "txt");
    }

    @Override
    public boolean read(DatasetFile file, DatasetFileReader.Visitor visitor) throws IOException {
        return CsvRowReader.read(file, visitor);
    }
}
