package dev.study.api;

import dev.study.spi.FileLeftOutOfCapture;
import java.util.List;

/**
 * A study that was copied, with all that it needs, into a folder of its own.
 *
 * @param closure a digest of the folder's content, wherever it lies
 * @param name what to call the study in {@link Study#fromClosure}
 * @param skipped the credentials and links that were left out
 */
public record Frozen(
        String closure, String fingerprint, String name, int members, List<FileLeftOutOfCapture> skipped) {}
