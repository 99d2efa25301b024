package dev.study.drivers.internal.closure;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.study.core.StudyException;
import dev.study.core.internal.dataset.DatasetLocator;
import dev.study.core.internal.io.DurableFiles;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.plan.CapacityRunCheck;
import dev.study.core.internal.plan.StudyPlan;
import dev.study.core.result.Manifest;
import dev.study.process.internal.capture.FileTreeSnapshot;
import dev.study.process.internal.capture.GeneratedFiles;
import dev.study.process.internal.capture.ScriptImportFinder;
import dev.study.spi.Node;
import dev.study.spi.ReferencedFiles;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Freezes a checked study by copying all that it needs into a new folder. The files keep their places relative to each
 * other, so the declaration is copied as it is.
 */
public final class ClosureWriter {
    private static final Set<String> COMMANDS = Set.of("command", "worker", "setup", "mcp");

    private final StudyPlan plan;
    private final Node study;
    private final Path folder;
    private final Path source;
    private final List<ReferencedFiles.ReferencedFile> referencedFiles;
    /** The innermost folder that holds everything. */
    private final Path top;

    public ClosureWriter(StudyPlan plan, Path to) {
        this.plan = plan;
        study = plan.declaration().root();
        folder = to.toAbsolutePath().normalize();
        source = plan.declaration().folder().toAbsolutePath().normalize();
        referencedFiles = study.origin().referencedFiles().all();
        Path common = source;
        for (Path place :
                referencedFiles.stream().flatMap(ClosureWriter::reaches).toList()) {
            while (!place.startsWith(common)) {
                common = requireNonNull(common.getParent());
            }
        }
        top = common;
    }

    /** A path such as {@code ../study/agent.py} climbs higher than where it ends. */
    private static Stream<Path> reaches(ReferencedFiles.ReferencedFile referenced) {
        Node by = referenced.by();
        if (by == null) {
            return Stream.of(referenced.path());
        }
        String climb = by.text("").replaceFirst("(?s)^((?:\\.\\.?/)*).*", "$1");
        return Stream.of(
                referenced.path(),
                by.origin().folder().toAbsolutePath().resolve(climb).normalize());
    }

    /**
     * @param jars Study's own code, by the names that it gets in the closure
     * @param check plans the study in the copy
     */
    public ClosureManifest freeze(Map<String, Path> jars, Function<ClosureLayout, StudyPlan> check) {
        if (Files.exists(folder, LinkOption.NOFOLLOW_LINKS)) {
            throw StudyException.config(folder
                    + " already exists, and a study is only ever frozen to a new folder: name another with --to");
        }
        try {
            Map<Path, FileTreeSnapshot> copies = captures();
            for (Map.Entry<String, Path> jar : jars.entrySet()) {
                copies.put(
                        folder.resolve(GeneratedFiles.CLOSURE_JARS).resolve(jar.getKey()),
                        new FileTreeSnapshot(jar.getKey(), jar.getValue(), Set.of()));
            }
            Files.createDirectories(requireNonNull(folder.getParent()));
            Files.createDirectory(folder);
            try {
                Files.createDirectory(folder.resolve(GeneratedFiles.CLOSURE_JARS));
                return write(copies, check);
            } catch (IOException | RuntimeException refused) {
                DurableFiles.delete(folder);
                throw refused;
            }
        } catch (IOException e) {
            throw StudyException.custody("cannot freeze the study: " + Text.line(Text.reason(e)));
        }
    }

    /** By the place of its copy. A folder comes before what it holds, so that its links stay links. */
    private Map<Path, FileTreeSnapshot> captures() throws IOException {
        var secretCheck = new ClosureSecretCheck(plan.declaration());
        Set<Path> destination = Set.of(folder.toFile().getCanonicalFile().toPath());
        Map<Path, FileTreeSnapshot> copies = new TreeMap<>(Comparator.naturalOrder());
        for (ReferencedFiles.ReferencedFile referenced : referencedFiles) {
            Path copy = folder.resolve(member(referenced.path()));
            if (!Files.isRegularFile(referenced.path()) && !Files.isDirectory(referenced.path())) {
                Node by = requireNonNullElse(referenced.by(), study);
                by.problem(
                        Text.quote(by.name()) + " names no file or folder that can be frozen",
                        "give its path, relative to " + by.origin().name());
            } else if (!copies.containsKey(copy)) {
                String name = source.relativize(referenced.path()).toString();
                var capture = new FileTreeSnapshot(name.isEmpty() ? "." : name, referenced.path(), destination);
                secretCheck.check(referenced, capture);
                copies.put(copy, capture);
            }
        }
        for (Map.Entry<Path, Path> fetched : DatasetLocator.fetchedFiles(
                        study, plan.declaration().environment())
                .entrySet()) {
            copies.put(
                    folder.resolve(member(fetched.getKey())),
                    new FileTreeSnapshot(source.relativize(fetched.getKey()).toString(), fetched.getValue(), Set.of()));
        }
        plan.declaration().problems().throwIfAny(StudyException::config);
        return copies;
    }

    private ClosureManifest write(Map<Path, FileTreeSnapshot> copies, Function<ClosureLayout, StudyPlan> check)
            throws IOException {
        for (Map.Entry<Path, FileTreeSnapshot> copy : copies.entrySet()) {
            requireUnchanged(copy.getValue().copyTo(copy.getKey()));
        }
        requireImports();
        Manifest.Definition definition = plan.definition();
        var layout = new ClosureLayout(
                folder, member(source.resolve(Path.of(definition.study()).getFileName())), moved());
        requireSame(check, layout);
        copies.values().forEach(capture -> requireUnchanged(capture.changed()));
        ClosureManifest closure = new ClosureManifest(
                        ClosureManifest.FORMAT,
                        "",
                        definition.name(),
                        layout.study(),
                        definition.profile(),
                        definition.limit(),
                        definition.selection(),
                        definition.until(),
                        plan.fingerprint(),
                        plan.identity(),
                        layout.moved(),
                        ClosureEntry.in(folder))
                .digested();
        DurableFiles.publish(
                folder.resolve(GeneratedFiles.CLOSURE), Json.pretty(closure).getBytes(UTF_8), folder);
        return closure;
    }

    /** In a copy without the packages that a script imports, every trial would crash. */
    private void requireImports() throws IOException {
        Set<Path> seen = new HashSet<>();
        for (ReferencedFiles.ReferencedFile referenced : referencedFiles) {
            Node by = referenced.by();
            if (by != null && COMMANDS.contains(by.name()) && !seen.contains(referenced.path())) {
                Map<Path, Path> importers = ScriptImportFinder.of(referenced.path());
                importers.forEach((module, importer) -> {
                    // A folder that is missing stands for all that it holds.
                    boolean within = importers.keySet().stream()
                            .anyMatch(other -> !other.equals(module) && module.startsWith(other) && !copied(other));
                    if (seen.add(module) && !copied(module) && !within) {
                        String name = Text.quote(source.relativize(module).toString());
                        by.problem(
                                Text.quote(source.relativize(importer).toString()) + " imports " + name
                                        + ", which is not captured, so a frozen copy would lack it",
                                "name it or its folder under the study's roots, as in roots: [" + name + "]");
                    }
                });
            }
        }
        plan.declaration().problems().throwIfAny(StudyException::config);
    }

    private boolean copied(Path path) {
        return path.startsWith(top) && Files.exists(folder.resolve(member(path)));
    }

    private Map<String, String> moved() {
        Map<String, String> moved = new TreeMap<>();
        referencedFiles.stream()
                .filter(referenced ->
                        referenced.by() != null && referenced.by().text("").startsWith("/"))
                .forEach(referenced -> {
                    // A workspace may be a template, whose fixed part is what moves.
                    String typed = requireNonNull(referenced.by()).text("").replaceFirst("(?s)/[^/]*\\{\\{.*", "");
                    Path path = Path.of(typed.isEmpty() ? "/" : typed).normalize();
                    moved.put(path.toString(), member(path));
                });
        if (Json.string(study.json()).contains(source + "/")) {
            moved.put(source.toString(), member(source));
        }
        return moved;
    }

    private void requireSame(Function<ClosureLayout, StudyPlan> check, ClosureLayout layout) {
        StudyPlan copy;
        try {
            copy = check.apply(layout);
        } catch (StudyException e) {
            throw new StudyException(
                    e.code(),
                    "the frozen copy does not pass its check, so it needs something that was not captured:\n"
                            + e.getMessage(),
                    e);
        }
        for (ReferencedFiles.ReferencedFile referenced :
                copy.declaration().root().origin().referencedFiles().all()) {
            if (!referenced.path().startsWith(folder)) {
                referencedFiles.stream()
                        .filter(original -> original.path().equals(referenced.path()) && original.by() != null)
                        .map(original -> requireNonNull(original.by()))
                        .findFirst()
                        .orElse(study)
                        .problem(
                                "the frozen study would still read "
                                        + Text.quote(referenced.path().toString()),
                                "write that path relative to the file that names it");
            }
        }
        plan.declaration().problems().throwIfAny(StudyException::config);
        if (!copy.fingerprint().equals(plan.fingerprint())) {
            throw StudyException.config(
                    "the frozen copy differs from the study in "
                            + CapacityRunCheck.differences(copy, plan.identity())
                            + "\n  fix: write each path relative to the study and not through a link that leaves a root, and edit nothing meanwhile");
        }
    }

    private String member(Path path) {
        return Path.of(GeneratedFiles.CLOSURE_FILES)
                .resolve(top.relativize(path))
                .toString();
    }

    private static void requireUnchanged(Optional<String> changed) {
        if (changed.isPresent()) {
            throw StudyException.custody(Text.quote(changed.get()) + " changed while the study was being frozen");
        }
    }
}
