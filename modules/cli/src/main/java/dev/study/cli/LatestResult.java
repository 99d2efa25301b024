package dev.study.cli;

import static java.util.Objects.requireNonNull;

import dev.study.api.Results;
import dev.study.core.StudyException;
import dev.study.core.internal.plan.ProfileOverlay;
import dev.study.core.internal.storage.ResultFolder;
import dev.study.core.internal.storage.ResultSeal;
import dev.study.core.result.Manifest;
import dev.study.core.result.Result;
import dev.study.spi.Node;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Comparator;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the result that {@code latest} stands for: the newest sealed one of the same study file and profile. It reads
 * only manifests, so the result is verified when it is opened.
 *
 * @param study the study's file
 * @param before only older results count
 * @param beside a result, or the place of one. Its folder is searched as well as {@code study-results}
 */
record LatestResult(
        Path study,
        @Nullable String profile,
        Instant before,
        @Nullable Path beside) {
    private static final String WORD = "latest";

    private record Found(Path path, Instant created) {}

    /** Whether the user means the newest result. A result in a folder of that very name comes first. */
    static boolean isMeant(String reference, CommandContext terminal) {
        return reference.equals(WORD) && !Files.exists(new ResultFolder(terminal.path(WORD)).manifest());
    }

    static LatestResult of(Node study, @Nullable String profile, @Nullable Path out) {
        return new LatestResult(
                file(study.origin().folder(), study.origin().name()),
                ProfileOverlay.chosen(study, profile).orElse(null),
                Instant.MAX,
                out);
    }

    static LatestResult before(Result result) {
        Manifest manifest = result.manifest();
        return new LatestResult(
                file(result.source(), manifest.definition().study()),
                manifest.definition().profile(),
                Instant.parse(manifest.created()),
                result.path());
    }

    private static Path file(Path folder, String given) {
        Path name = Objects.requireNonNullElse(Path.of(given).getFileName(), Path.of(""));
        try {
            return folder.toRealPath().resolve(name);
        } catch (IOException gone) {
            return folder.normalize().resolve(name);
        }
    }

    Optional<Path> find(CommandContext terminal, Predicate<Path> fit) {
        return Stream.concat(
                        Stream.of(terminal.folder().resolve(Results.FOLDER)),
                        Stream.ofNullable(beside)
                                .map(result ->
                                        requireNonNull(result.toAbsolutePath().getParent())))
                .filter(Files::isReadable)
                .flatMap(folder -> Results.list(folder).stream())
                .filter(result -> ResultSeal.exists(new ResultFolder(result)) && fit.test(result))
                .flatMap(result -> ofThisStudy(result).stream())
                .max(Comparator.comparing(Found::created))
                .map(Found::path);
    }

    private Optional<Found> ofThisStudy(Path result) {
        try {
            Manifest manifest = Result.manifest(result);
            Path source =
                    result.toRealPath().resolve(manifest.host().path("source").asString(""));
            Instant created = Instant.parse(manifest.created());
            boolean same = file(source, manifest.definition().study()).equals(study)
                    && Objects.equals(manifest.definition().profile(), profile);
            return same && created.isBefore(before) ? Optional.of(new Found(result, created)) : Optional.empty();
        } catch (StudyException | IOException | DateTimeParseException unreadable) {
            return Optional.empty();
        }
    }
}
