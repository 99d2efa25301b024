package dev.study.cli.viewer;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.study.api.Evaluated;
import dev.study.api.Results;
import dev.study.core.StudyException;
import dev.study.core.internal.io.Sha256;
import dev.study.core.internal.storage.ResultFolder;
import dev.study.core.internal.storage.ResultSeal;
import dev.study.core.result.Manifest;
import dev.study.core.result.Result;
import dev.study.report.internal.HtmlPage;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import tools.jackson.core.JacksonException;

/** Finds and lists the results and evaluations under some folders. A page names one by a key, never by a path. */
final class ResultCatalog {
    private static final int DEPTH = 4;
    private static final Set<String> SKIPPED = Set.of("node_modules", "venv", "__pycache__");

    private final List<Path> roots;
    private volatile Map<String, Path> found = Map.of();

    /** Nothing in it has been verified. */
    record Entry(
            String href,
            String key,
            String name,
            String path,
            String status,
            String created,
            String extent,
            boolean graded) {}

    ResultCatalog(List<Path> roots) {
        this.roots = List.copyOf(roots);
    }

    static String key(Path folder) {
        return Sha256.of(folder.toAbsolutePath().normalize().toString().getBytes(UTF_8))
                .substring(0, 16);
    }

    static boolean isResult(Path folder) {
        var layout = new ResultFolder(folder);
        return Files.exists(layout.manifest())
                && (Files.isDirectory(layout.inputs()) || Files.isDirectory(layout.journal()));
    }

    static boolean isEvaluation(Path folder) {
        return Evaluated.isAt(folder) && ResultSeal.exists(new ResultFolder(folder));
    }

    Path path(String key) {
        if (!found.containsKey(key)) {
            search();
        }
        return Optional.ofNullable(found.get(key))
                .orElseThrow(() -> StudyException.config("there is no such result or evaluation here"));
    }

    /** The newest first. */
    List<Entry> entries() {
        search();
        return found.values().stream()
                .map(folder -> isEvaluation(folder) ? evaluation(folder) : result(folder))
                .sorted(Comparator.comparing(Entry::created).reversed())
                .map(entry -> new Entry(
                        entry.href(),
                        entry.key(),
                        entry.name(),
                        entry.path(),
                        entry.status(),
                        HtmlPage.minute(entry.created()),
                        entry.extent(),
                        entry.graded()))
                .toList();
    }

    static String href(Path folder) {
        return (isEvaluation(folder) ? "evaluation?id=" : "result?id=") + key(folder);
    }

    private static Entry evaluation(Path folder) {
        String sealed = Instant.ofEpochMilli(
                        new ResultFolder(folder).seal().toFile().lastModified())
                .toString();
        try {
            return new Entry(
                    href(folder),
                    key(folder),
                    EvaluationPage.delivery(folder),
                    folder.toString(),
                    EvaluationPage.judgment(folder),
                    sealed,
                    "evaluation",
                    false);
        } catch (IOException | JacksonException e) {
            return unreadable(folder);
        }
    }

    private static Entry unreadable(Path folder) {
        return new Entry(href(folder), key(folder), folder.toString(), folder.toString(), "unreadable", "", "", false);
    }

    private static Entry result(Path folder) {
        try {
            Manifest manifest = Result.manifest(folder);
            Manifest.Definition study = manifest.definition();
            boolean graded = Files.isDirectory(folder.resolve("gradings"));
            String status = RunState.of(folder).toString();
            String extent = study.arms().stream().map(Manifest.Arm::name).collect(Collectors.joining(", ")) + " · "
                    + Text.count(study.schedule().size(), "trial");
            return new Entry(
                    href(folder),
                    key(folder),
                    study.name(),
                    folder.toString(),
                    status,
                    manifest.created(),
                    extent,
                    graded);
        } catch (StudyException | IllegalArgumentException e) {
            return unreadable(folder);
        }
    }

    private void search() {
        Map<String, Path> all = new TreeMap<>();
        roots.forEach(root -> search(root, DEPTH, all));
        found = all;
    }

    private static void search(Path folder, int depth, Map<String, Path> all) {
        if (isResult(folder) || isEvaluation(folder)) {
            all.put(key(folder), folder);
            return;
        }
        // Null for a file, and for a folder that cannot be read.
        String[] names = depth == 0 ? null : folder.toAbsolutePath().toFile().list();
        for (String name : names == null ? new String[0] : names) {
            Path child = folder.resolve(name);
            boolean followed = child.endsWith(Results.FOLDER) || Files.isDirectory(child, LinkOption.NOFOLLOW_LINKS);
            if (followed && !name.startsWith(".") && !SKIPPED.contains(name)) {
                search(child, depth - 1, all);
            }
        }
    }
}
