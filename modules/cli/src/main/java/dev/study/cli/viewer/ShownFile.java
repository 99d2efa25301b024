package dev.study.cli.viewer;

import static java.util.Objects.requireNonNullElse;

import dev.study.core.Attempt;
import dev.study.core.Exchange;
import dev.study.core.KeptFile;
import dev.study.core.StudyException;
import dev.study.core.internal.io.Sha256;
import dev.study.core.result.Result;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A file that a trial left or changed.
 *
 * @param blob where its bytes lie in the result; null if it has none
 * @param text null if it is not text, or there was no room for it
 */
record ShownFile(
        String path,
        String change,
        long bytes,
        @Nullable String blob,
        @Nullable String text) {
    static List<ShownFile> of(Result result, Attempt attempt, int longest) {
        var allowance = new TextAllowance(longest);
        return attempt.files().stream()
                .map(file -> new ShownFile(
                        file.path(),
                        requireNonNullElse(file.change(), "kept"),
                        file.bytes(),
                        file.blob(),
                        allowance.usedUp() || file.bytes() > longest ? null : text(result, file, allowance)))
                .toList();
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
