package dev.study.core.internal.dataset;

import java.io.IOException;
import java.util.List;

/** Adds datasets in Parquet. */
public final class ParquetDatasets implements BuiltInDatasetReader {
    @Override
    public List<String> names() {
        return List.of("parquet");
    }

    @Override
    public boolean read(DatasetFile file, DatasetFileReader.Visitor visitor) throws IOException {
        return ParquetRowReader.read(file, visitor);
    }
}
