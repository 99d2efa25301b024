package dev.study.core.internal.driver;

import dev.study.core.Evidence;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/** What a replay's recorded trial holds besides its exchanges. It ran the same arm on the same scenario and image. */
public record ReplayedTrial(Supplier<List<Evidence>> rows, Function<String, Path> blobs) {
    public List<Evidence> evidence() {
        return rows.get();
    }
}
