package dev.study.core.internal.dataset;

import dev.study.spi.DocumentOrigin;
import java.io.IOException;
import java.util.List;
import java.util.Set;

/** Adds datasets in CSV and TSV. */
public final class TableDatasets implements TextDatasetReader {
    @Override
    public List<String> names() {
        return List.of("csv", "tsv", "tab", "txt");
    }

    @Override
    public boolean read(
            DatasetFileReader.Source source,
            String ending,
            DocumentOrigin origin,
            Set<String> expected,
            DatasetFileReader.Visitor visitor)
            throws IOException {
        return CsvRowReader.read(
                source, TableHeader.find(source, ending.equals("csv") ? "," : "\t", expected), origin, visitor);
    }
}
