package dev.study.grading.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.study.core.StudyException;
import dev.study.core.TrialId;
import dev.study.grading.Judgment;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Optional;

/**
 * What hidden tests printed, in a file for each trial. It lies outside the grading's seal, since it differs from run
 * to run and would give each grading another id.
 */
public final class HiddenTestOutputFiles {
    public static final String FOLDER = "output";

    private HiddenTestOutputFiles() {}

    public static void add(Path draft, Judgment judgment, String printed) {
        if (printed.isEmpty()) {
            return;
        }
        try {
            Files.createDirectories(draft.resolve(FOLDER));
            Files.write(
                    file(draft, judgment.trial()),
                    Text.printable("== " + Text.line(judgment.criterion()) + "\n" + printed)
                            .getBytes(UTF_8),
                    StandardOpenOption.CREATE,
                    StandardOpenOption.APPEND);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static Optional<String> read(Path grading, TrialId trial) {
        Path file = file(grading, trial);
        try {
            return Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)
                    ? Optional.of(new String(Files.readAllBytes(file), UTF_8))
                    : Optional.empty();
        } catch (IOException e) {
            throw StudyException.custody("cannot read " + file + ": " + Text.reason(e));
        }
    }

    private static Path file(Path grading, TrialId trial) {
        return grading.resolve(FOLDER).resolve(trial + ".txt");
    }
}
