package dev.study.core.internal.series;

import dev.study.core.StudyException;
import dev.study.core.internal.storage.ResultFolder;
import dev.study.core.result.Result;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds stored results by their path or id. */
public final class ResultLocator {
    private ResultLocator() {}

    public static Path locate(String reference, Path workingFolder) {
        Path path = workingFolder.resolve(reference);
        var folder = new ResultFolder(path);
        if (Stream.of(folder.manifest(), folder.seal(), folder.journal()).anyMatch(Files::exists)) {
            return path;
        }
        List<Path> matches = list(workingFolder.resolve(ResultFolder.USUAL_PARENT)).stream()
                .filter(result -> !reference.isEmpty()
                        && (result.endsWith(reference) || idOf(result).startsWith(reference)))
                .toList();
        if (matches.size() > 1) {
            throw StudyException.config(Text.quote(reference) + " could be any of these results:"
                    + matches.stream().map(match -> "\n  " + match).collect(Collectors.joining()));
        }
        return matches.stream()
                .findFirst()
                .orElseThrow(() -> StudyException.config("there is no result " + Text.quote(reference)
                        + "\n  fix: name its folder or its id; study list shows them"));
    }

    private static String idOf(Path result) {
        try {
            return Result.manifest(result).id();
        } catch (StudyException unreadable) {
            return String.valueOf(result.getFileName());
        }
    }

    public static List<Path> list(Path folder) {
        if (!Files.isDirectory(folder)) {
            return List.of();
        }
        try (Stream<Path> children = Files.list(folder)) {
            return children.filter(child -> Files.exists(new ResultFolder(child).manifest()))
                    .sorted()
                    .toList();
        } catch (IOException e) {
            throw StudyException.custody("cannot read " + folder + ": " + Text.reason(e));
        }
    }
}
