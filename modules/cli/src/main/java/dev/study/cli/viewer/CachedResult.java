package dev.study.cli.viewer;

import dev.study.core.StudyException;
import dev.study.core.internal.io.ShellQuoting;
import dev.study.core.internal.storage.ResultFolder;
import dev.study.core.internal.storage.ResultSeal;
import dev.study.core.result.Result;
import dev.study.grading.Grading;
import dev.study.report.Report;
import dev.study.report.internal.HtmlPage;
import dev.study.spi.internal.Text;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.stream.Collectors;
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
    private final Map<String, HtmlPage> pages = new HashMap<>();
    private final Map<String, Grading> gradings = new LinkedHashMap<>();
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
        return children == null
                ? Stream.of(file + " " + file.length() + " " + file.lastModified())
                : Stream.of(children).flatMap(CachedResult::stamps);
    }

    /** Each verified, the newest first. */
    List<Grading> gradings() {
        List<String> now = stamps(Stream.of(result.path().resolve("gradings")));
        if (result.sealed() && !now.equals(gradingFiles)) {
            List<Grading> all = Grading.list(result).stream()
                    .map(id -> Grading.open(result, id))
                    .toList();
            Set<String> parents =
                    all.stream().flatMap(each -> each.parent().stream()).collect(Collectors.toSet());
            gradings.clear();
            // Copying a result loses its times, and then the end of a chain of labels still comes first.
            all.stream()
                    .sorted(Comparator.comparing((Grading each) -> parents.contains(each.id()))
                            .thenComparing(each -> -each.path().toFile().lastModified()))
                    .forEach(each -> gradings.put(each.id(), each));
            gradingFiles = now;
        }
        return List.copyOf(gradings.values());
    }

    /** The grading with that id or, for an empty id, the newest if there is any. */
    Optional<Grading> grading(String id) {
        Optional<Grading> found = gradings().stream()
                .filter(each -> id.isEmpty() || each.id().equals(id))
                .findFirst();
        if (found.isEmpty() && !id.isEmpty()) {
            throw StudyException.config(result.path() + " has no grading " + Text.quote(id));
        }
        return found;
    }

    /** The newest end of a chain of labels that begins at a grading; with no such chain, the grading itself. */
    Grading latestFrom(Grading start) {
        return gradings().stream()
                .filter(end -> Stream.iterate(
                                end,
                                Objects::nonNull,
                                each -> each.parent().map(gradings::get).orElse(null))
                        .anyMatch(each -> each.id().equals(start.id())))
                .findFirst()
                .orElse(start);
    }

    Grading requireGrading(String id) {
        return grading(id)
                .orElseThrow(() -> StudyException.config(result.path() + " has not been graded\n  fix: study grade "
                        + ShellQuoting.path(result.path().toString())));
    }

    ScenarioGrid grid(@Nullable Grading grading) {
        return grids.computeIfAbsent(grading == null ? "" : grading.id(), id -> new ScenarioGrid(result, grading));
    }

    HtmlPage summary(Grading grading) {
        return pages.computeIfAbsent(grading.id(), id -> {
            // The page needs both, and neither needs the other.
            var report = CompletableFuture.supplyAsync(() -> Report.of(result, grading));
            grid(grading);
            try {
                return HtmlPage.of(report.join(), result);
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
