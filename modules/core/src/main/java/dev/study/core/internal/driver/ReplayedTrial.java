package dev.study.core.internal.driver;

import dev.study.core.Evidence;
import dev.study.core.internal.storage.ResultFolder;
import java.nio.file.Path;
import java.util.List;

/**
 * What a replay's recorded trial holds besides its exchanges. It ran the same arm on the same scenario and image. It is
 * plain data, since a cluster's workers get it in a file.
 *
 * @param result the recording's folder, which a worker on another machine may not see
 */
public record ReplayedTrial(List<Evidence> evidence, String result) {
    public Path blob(String digest) {
        return new ResultFolder(Path.of(result)).blob(digest);
    }
}
