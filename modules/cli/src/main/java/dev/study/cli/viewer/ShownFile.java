package dev.study.cli.viewer;

import static java.util.Objects.requireNonNullElse;

import dev.study.core.Attempt;
import dev.study.core.Evidence;
import dev.study.core.Exchange;
import dev.study.core.KeptFile;
import dev.study.core.StudyException;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.Sha256;
import dev.study.core.result.Result;
import dev.study.process.internal.container.ContainerChanges;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * A file that a trial left or changed.
 *
 * @param blob where its bytes lie in the result; null if it has none of its own
 * @param text null if it is not text, or there was no room for it
 */
record ShownFile(
        String path,
        String change,
        long bytes,
        @Nullable String blob,
        @Nullable String text) {
    /** Those that were kept, and then those of its container. */
    static List<ShownFile> of(Result result, Attempt attempt, List<Evidence> evidence, int longest) {
        var allowance = new TextAllowance(longest);
        List<ShownFile> files = new ArrayList<>();
        for (KeptFile file : attempt.files()) {
            String text = allowance.usedUp() || file.bytes() > longest ? null : text(result, file, allowance);
            files.add(new ShownFile(
                    file.path(), requireNonNullElse(file.change(), "kept"), file.bytes(), file.blob(), text));
        }
        // Each row has all the changes since the image, so the last one tells.
        evidence.stream()
                .filter(row -> row.event().equals(ContainerChanges.EVENT))
                .reduce((earlier, later) -> later)
                .ifPresent(row -> {
                    for (JsonNode file : row.value().path("files")) {
                        files.add(named(Json.text(file.path("path")), Json.text(file.path("change"))));
                    }
                    long more = row.value().path("more").asLong(0);
                    if (more > 0) {
                        files.add(named(Text.count(more, "more file"), "unlisted"));
                    }
                });
        return files;
    }

    private static ShownFile named(String path, String change) {
        return new ShownFile(path, change, 0, null, null);
    }

    private static @Nullable String text(Result result, KeptFile file, TextAllowance allowance) {
        if (file.blob() == null) {
            return null;
        }
        Path blob = result.blob(file.blob());
        try {
            byte[] bytes = Files.readAllBytes(blob);
            if (!Sha256.of(bytes).equals(file.blob())) {
                throw StudyException.custody(blob + " has changed");
            }
            String text = Exchange.Body.of(bytes).text();
            return text == null || text.contains("\0") ? null : allowance.take(text);
        } catch (IOException e) {
            throw StudyException.custody("cannot read " + blob + ": " + Text.reason(e));
        }
    }
}
