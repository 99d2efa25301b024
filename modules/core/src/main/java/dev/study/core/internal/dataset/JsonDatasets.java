package dev.study.core.internal.dataset;

import java.io.IOException;
import java.util.List;

/** Adds datasets in JSON and JSON Lines. */
public final class JsonDatasets implements BuiltInDatasetReader {
    @Override
    public List<String> names() {
        return List.of("json", "jsonl", "ndjson");
    }

    @Override
    public boolean read(DatasetFile file, DatasetFileReader.Visitor visitor) throws IOException {
        return JsonRowReader.read(file, visitor);
    }
}
