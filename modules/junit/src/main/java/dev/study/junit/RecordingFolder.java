package dev.study.junit;

import dev.study.api.Run;
import dev.study.api.Study;
import dev.study.api.Wording;
import dev.study.core.StudyException;
import dev.study.core.result.Result;
import dev.study.report.Report;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** The folder that holds a recorded result beside the tests. A study is replayed from it, or recorded into it. */
final class RecordingFolder {
    static final String TO_RECORD = "run the test with -Dstudy.mode=record, and commit the recording";

    /** The part of a result that holds paths of the machine that made it. */
    private static final String LOCAL = "local";

    private final Path folder;

    RecordingFolder(Path folder) {
        this.folder = folder.toAbsolutePath().normalize();
    }

    Report replay(Study study) {
        if (!Files.exists(folder)) {
            throw StudyException.config("there is no recording in " + folder + "\n  fix: " + TO_RECORD);
        }
        return runWhole(study.replay(folder), "\n  fix: if the requests were meant to change, " + TO_RECORD);
    }

    Report record(Study study) {
        try {
            requireReplaceable();
            Report report = runWhole(study, "\n  so nothing was recorded in " + folder);
            replaceWith(Path.of(report.path()));
            return report;
        } catch (IOException | UncheckedIOException e) {
            throw new StudyException(StudyException.Code.FAULT, "cannot record in " + folder + ": " + e, e);
        }
    }

    /** A recording with a gap in it would fail later tests for no fault of their arms. */
    private static Report runWhole(Study study, String consequence) {
        try (Run run = study.run(why -> {})) {
            Report report = run.requireReport();
            if (!run.shortfalls().isEmpty()) {
                StudyException first = run.shortfalls().get(0);
                throw new StudyException(first.code(), Wording.of(first) + consequence, null);
            }
            return report;
        }
    }

    /** A mistyped path must not cost anyone their files, so only a result that verifies is deleted. */
    private void requireReplaceable() throws IOException {
        if (!Files.exists(folder)
                || (Files.isDirectory(folder, LinkOption.NOFOLLOW_LINKS)
                        && below(folder).size() == 1)) {
            return;
        }
        try (Result earlier = Result.open(folder)) {
            earlier.requireSealed();
        } catch (StudyException other) {
            throw StudyException.config(folder + " holds something other than a sound recording: " + Wording.of(other)
                    + "\n  fix: delete it yourself, or name another folder");
        }
    }

    private void replaceWith(Path result) throws IOException {
        Path parent = Files.createDirectories(Objects.requireNonNull(folder.getParent()));
        Path staging = Files.createTempDirectory(parent, ".recording");
        Path copy = staging.resolve("new");
        for (Path path : below(result)) {
            if (!path.startsWith(result.resolve(LOCAL))) {
                Files.copy(path, copy.resolve(result.relativize(path)));
            }
        }
        if (Files.exists(folder)) {
            Files.move(folder, staging.resolve("old"));
        }
        Files.move(copy, folder);
        for (Path path :
                below(staging).stream().sorted(Comparator.reverseOrder()).toList()) {
            // Unlike Files.delete, this removes a read-only file on Windows too.
            path.toFile().delete();
        }
    }

    private static List<Path> below(Path top) throws IOException {
        try (Stream<Path> paths = Files.walk(top)) {
            return paths.toList();
        }
    }
}
