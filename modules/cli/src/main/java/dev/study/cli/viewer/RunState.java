package dev.study.cli.viewer;

import dev.study.core.StudyException;
import dev.study.core.internal.storage.ResultFolder;
import dev.study.core.internal.storage.ResultSeal;
import dev.study.core.result.Result;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** How far a run has come, and whether a process is still at work on it. */
enum RunState {
    RUNNING("This run is in progress", ""),
    INTERRUPTED("This run was stopped, and nothing is running it", "resume"),
    GRADING("This run is being graded", ""),
    UNGRADED("This run is sealed, and not graded", "grade"),
    JUDGING("This run is being judged, so the figures below are not final", ""),
    UNJUDGED("The judges have not finished, and none is at work", "judge"),
    GRADED("", "");

    final String sentence;

    /** The command that carries on from here; empty when none is needed. */
    final String verb;

    RunState(String sentence, String verb) {
        this.sentence = sentence;
        this.verb = verb;
    }

    /** From the folder's names and locks alone, so nothing is verified. */
    static RunState of(Path result) {
        var folder = new ResultFolder(result);
        // The lock is read first: a run that ends in between has left its files by then.
        boolean working = folder.inUse();
        if (!ResultSeal.exists(folder)) {
            return working ? RUNNING : INTERRUPTED;
        }
        if (!Files.isDirectory(result.resolve("gradings"))) {
            return working ? GRADING : UNGRADED;
        }
        if (working) {
            return JUDGING;
        }
        return lastJudging(result).filter(last -> !ResultSeal.exists(last)).isPresent() ? UNJUDGED : GRADED;
    }

    private static Optional<ResultFolder> lastJudging(Path result) {
        Path judgings = result.resolve("judgings");
        return Stream.ofNullable(judgings.toFile().list())
                .flatMap(Stream::of)
                .sorted(Comparator.reverseOrder())
                .map(judgings::resolve)
                .filter(RunState::givesLabels)
                .findFirst()
                .map(ResultFolder::new);
    }

    private static boolean givesLabels(Path judging) {
        try {
            return Result.manifest(judging).definition().name().equals("judge");
        } catch (StudyException notBegun) {
            return false;
        }
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
