package dev.study.cli.viewer;

import dev.study.core.internal.storage.ResultFolder;
import dev.study.core.internal.storage.ResultSeal;
import dev.study.core.result.Result;
import dev.study.grading.Grading;
import dev.study.report.Report;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A result that has been verified, kept open for as long as its files stay as they were. */
final class CachedResult implements AutoCloseable {
    /** A growing journal is read again only after this many times as long as reading it took, to leave the run its CPU. */
    private static final int REST = 5;

    private final Result result;
    private final List<String> sealedFiles;
    private final long restUntil;
    private final Map<String, ScenarioGrid> grids = new HashMap<>();
    private final Map<String, Report> reports = new HashMap<>();
    private @Nullable GradingList gradings;
    private List<String> gradingFiles = List.of();

    CachedResult(Path path) {
        long start = System.nanoTime();
        sealedFiles = sealedFiles(path);
        result = Result.openAsItIs(path);
        long end = System.nanoTime();
        restUntil = end + REST * (end - start);
    }

    Result result() {
        return result;
    }

    boolean stale() {
        boolean resting = !result.sealed()
                && !ResultSeal.exists(new ResultFolder(result.path()))
                && System.nanoTime() - restUntil < 0;
        return !resting && !sealedFiles.equals(sealedFiles(result.path()));
    }

    /** Blobs may be many, and each is checked against its name whenever it is read. */
    private static List<String> sealedFiles(Path path) {
        var folder = new ResultFolder(path);
        Stream<String> names =
                Stream.ofNullable(path.toFile().list()).flatMap(Stream::of).filter(name -> !name.equals("local"));
        List<String> files =
                stamps(Stream.of(folder.manifest(), folder.seal(), folder.sums(), folder.inputs(), folder.journal()));
        return Stream.concat(names.sorted(), files.stream()).toList();
    }

    private static List<String> stamps(Stream<Path> paths) {
        return paths.map(Path::toFile).flatMap(CachedResult::stamps).sorted().toList();
    }

    private static Stream<String> stamps(File file) {
        File[] children = Files.isSymbolicLink(file.toPath()) ? null : file.listFiles();
        return Stream.concat(
                Stream.of(file + " " + file.length() + " " + file.lastModified()),
                Stream.ofNullable(children).flatMap(Stream::of).flatMap(CachedResult::stamps));
    }

    /** Changes whenever the run has written more. */
    String revision() {
        return Integer.toString(sealedFiles.hashCode());
    }

    /** The names, sizes and times of a result's gradings. */
    static List<String> gradingFiles(Path result) {
        return stamps(Stream.of(result.resolve("gradings")));
    }

    GradingList gradings() {
        List<String> now = gradingFiles(result.path());
        if (gradings == null || !now.equals(gradingFiles)) {
            gradings = new GradingList(result);
            gradingFiles = now;
        }
        return gradings;
    }

    ScenarioGrid grid(@Nullable Grading grading) {
        return grids.computeIfAbsent(grading == null ? "" : grading.id(), id -> new ScenarioGrid(result, grading));
    }

    Report report(Grading grading) {
        return reports.computeIfAbsent(grading.id(), id -> {
            // A page needs both, and neither needs the other.
            var report = CompletableFuture.supplyAsync(() -> Report.of(result, grading));
            grid(grading);
            try {
                return report.join();
            } catch (CompletionException e) {
                throw e.getCause() instanceof RuntimeException cause ? cause : e;
            }
        });
    }

    @Override
    public void close() {
        result.close();
    }
}
