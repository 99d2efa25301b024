package dev.study.core.internal.dataset;

import dev.study.spi.DocumentOrigin;
import java.io.IOException;
import java.util.List;
import java.util.Set;

/** Adds datasets in JSON and JSON Lines. */
public final class JsonDatasets implements TextDatasetReader {
    @Override
    public List<String> names() {
        return List.of("json", "jsonl", "ndjson");
    }

    @Override
    public boolean read(
            DatasetFileReader.Source source,
            String ending,
            DocumentOrigin origin,
            Set<String> expected,
            DatasetFileReader.Visitor visitor)
            throws IOException {
        return JsonRowReader.read(source, ending.equals("json"), visitor);
    }
}
