package dev.study.interchange.internal;

import static java.util.Objects.requireNonNull;

import dev.study.core.StudyException;
import dev.study.core.internal.io.DurableFiles;
import dev.study.core.internal.io.Json;
import dev.study.core.result.Result;
import dev.study.core.result.TrialRecord;
import dev.study.grading.Grading;
import dev.study.grading.Judgment;
import dev.study.interchange.internal.logs.AtifExport;
import dev.study.interchange.internal.logs.ExportedMessage;
import dev.study.interchange.internal.logs.InspectExport;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import tools.jackson.core.JacksonException;

/** Writes a graded result in other tools' formats. */
public final class ResultExporter {
    public enum Format {
        /** A log for each arm, in {@code inspect/}. */
        INSPECT,
        /** A trajectory for each trial, as {@code atif/<trial>/agent/trajectory.json}. */
        ATIF,
        /** A line for each trial, in {@code trials.jsonl}. */
        JSONL;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** {@code trajectories} is how many were written. */
    public record Written(List<Path> logs, int trajectories) {}

    private final Result result;
    private final Path folder;
    private final Set<Format> formats;
    private final List<InspectExport> logs = new ArrayList<>();
    private int trajectories;

    private ResultExporter(Result result, Path folder, Set<Format> formats) {
        this.result = result;
        this.folder = folder;
        this.formats = formats;
    }

    /** {@code folder} must be new. It is removed again if the export fails. */
    public static Written write(Result result, Grading grading, Path folder, Set<Format> formats) {
        if (Files.exists(folder, LinkOption.NOFOLLOW_LINKS)) {
            throw StudyException.config(folder + " already exists\n  fix: name a new folder with --out");
        }
        try {
            Path existing = folder.toAbsolutePath();
            while (!Files.exists(existing)) {
                existing = requireNonNull(existing.getParent());
            }
            if (existing.toRealPath().startsWith(result.path().toRealPath())) {
                throw StudyException.config(folder
                        + " is inside the result, and would break its seal\n  fix: name another folder with --out");
            }
            // The path that this call returns is absolute when it made a parent too.
            Files.createDirectories(folder);
            return new ResultExporter(result, folder, formats).write(grading);
        } catch (IOException | UncheckedIOException | JacksonException e) {
            throw StudyException.fault("cannot write to " + folder + ": " + Text.reason(e));
        }
    }

    private Written write(Grading grading) throws IOException {
        boolean whole = false;
        try (Writer lines = formats.contains(Format.JSONL)
                ? Files.newBufferedWriter(folder.resolve(JsonLinesExport.FILE))
                : Writer.nullWriter()) {
            int arms = formats.contains(Format.INSPECT)
                    ? result.manifest().definition().arms().size()
                    : 0;
            for (int arm = 1; arm <= arms; arm++) {
                logs.add(new InspectExport(result, grading, arm, folder.resolve("inspect")));
            }
            grading.forEachTrial(ofTrial -> writeTrial(ofTrial, lines));
            lines.flush();
            List<Path> files = new ArrayList<>();
            for (InspectExport log : logs) {
                files.add(log.finish());
            }
            if (formats.contains(Format.JSONL)) {
                files.add(folder.resolve(JsonLinesExport.FILE));
            }
            whole = true;
            return new Written(files, trajectories);
        } finally {
            for (InspectExport log : logs) {
                log.close();
            }
            if (!whole) {
                DurableFiles.delete(folder);
            }
        }
    }

    private void writeTrial(List<Judgment> ofTrial, Writer lines) {
        TrialRecord trial = result.trial(ofTrial.get(0).trial());
        if (formats.contains(Format.JSONL)) {
            try {
                lines.write(JsonLinesExport.line(trial, ofTrial));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        if (formats.contains(Format.INSPECT) || formats.contains(Format.ATIF)) {
            writeConversation(trial, ofTrial);
        }
    }

    private void writeConversation(TrialRecord trial, List<Judgment> ofTrial) {
        List<ExportedMessage> steps = TrajectoryBuilder.of(result, trial);
        if (!logs.isEmpty()) {
            logs.get(trial.id().arm() - 1).add(trial, steps, ofTrial);
        }
        if (formats.contains(Format.ATIF)) {
            try {
                // One level at a time, since createDirectories finds a missing parent by way of an exception.
                Path atif = trajectories == 0 ? Files.createDirectory(folder.resolve("atif")) : folder.resolve("atif");
                Path agent = Files.createDirectory(
                        Files.createDirectory(atif.resolve(trial.id().toString()))
                                .resolve("agent"));
                Files.writeString(
                        agent.resolve("trajectory.json"),
                        Text.wellFormed(Json.string(AtifExport.of(result, trial, steps, ofTrial))));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            trajectories++;
        }
    }
}
