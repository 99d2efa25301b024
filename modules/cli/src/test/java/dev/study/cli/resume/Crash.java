package dev.study.cli.resume;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.study.cli.Project;
import dev.study.core.internal.io.Json;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Comparator;
import java.util.stream.Stream;

/** Makes of a finished result what a crash would have left of it. */
public final class Crash {
    private Crash() {}

    /** Copies a result without its seal and gradings, with the first {@code bytes} of its last journal segment. */
    static Path atByte(Project project, String result, String copy, long bytes) throws IOException {
        Path from = project.folder.resolve(result);
        Path to = project.folder.resolve(copy);
        try (Stream<Path> paths = Files.walk(from)) {
            for (Path path : paths.toList()) {
                Path name = from.relativize(path);
                if (Stream.of("seal.json", "SHA256SUMS", "gradings").noneMatch(name::startsWith)) {
                    Files.copy(path, to.resolve(name));
                }
            }
        }
        try (var segment = FileChannel.open(lastSegment(to), StandardOpenOption.WRITE)) {
            segment.truncate(bytes);
        }
        return to;
    }

    /** The same, cut right after the {@code nth} row of a type in that segment. */
    public static Path after(Project project, String result, String copy, int nth, String type) throws IOException {
        long bytes = 0;
        int seen = 0;
        for (String row : Files.readAllLines(lastSegment(project.folder.resolve(result)), ISO_8859_1)) {
            bytes += row.length() + 1;
            if (Json.parse(row).path("type").asString().equals(type) && ++seen == nth) {
                return atByte(project, result, copy, bytes);
            }
        }
        throw new AssertionError(result + " has only " + seen + " rows of type " + type);
    }

    static Path lastSegment(Path result) throws IOException {
        try (Stream<Path> segments = Files.list(result.resolve("journal"))) {
            return segments.max(Comparator.naturalOrder()).orElseThrow();
        }
    }

    /** Grades a sealed result, and reports it as JSON. */
    public static Project.Ran report(Project project, String result) {
        project.study("grade", result);
        return project.study("report", result);
    }
}
