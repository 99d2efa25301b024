package dev.study.grading.internal.hiddentests;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.study.core.KeptFile;
import dev.study.core.StudyException;
import dev.study.core.internal.dataset.FieldTemplate;
import dev.study.core.internal.io.Json;
import dev.study.grading.internal.assertion.AssertionReader;
import dev.study.grading.internal.assertion.GraderInput;
import dev.study.process.internal.ScratchFolder;
import dev.study.process.internal.capture.FileTreeSnapshot;
import dev.study.spi.Node;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** The {@code files} of a {@code tests} assertion. A folder's contents, or a file by its last name, go at the top. */
public final class HiddenTestFiles {
    private static final Pattern IMPORTED = Pattern.compile("(?s)^(?:src/|lib/|node_modules/)?([^/]*).*");

    /** @param place where it goes, when that is declared */
    private record Entry(FieldTemplate source, Optional<String> place) {}

    private final Node declared;
    private final List<Entry> entries = new ArrayList<>();
    private final Map<Path, FileTreeSnapshot> captures = new ConcurrentHashMap<>();

    /** What has been used in grading. A row's own files join it as that row is graded. */
    private final Map<String, String> digests = new ConcurrentHashMap<>();

    public HiddenTestFiles(Node files, AssertionReader context) {
        declared = files;
        if (files.json().isObject()) {
            files.members()
                    .forEach(
                            (place, source) -> add(source, Optional.of(TestsAssertion.inside(place, source)), context));
        } else if (files.json().isValueNode() && files.present()) {
            add(files, Optional.empty(), context);
        } else {
            files.items().forEach(source -> add(source, Optional.empty(), context));
        }
        context.runsProgram(digests);
    }

    private void add(Node source, Optional<String> place, AssertionReader context) {
        FieldTemplate template = context.template(source);
        entries.add(new Entry(template, place));
        if (template.fields().isEmpty()) {
            check(template, place, Json.object(), "");
        } else {
            withholdEveryRows(source);
            context.eachScenario(
                    scenario -> check(template, place, scenario.row(), " of scenario " + Text.quote(scenario.id())));
        }
    }

    private void check(FieldTemplate template, Optional<String> place, JsonNode row, String whose) {
        try {
            Node source = template.source();
            FileTreeSnapshot capture = capture(template, row);
            capture.neededBy(source);
            source.origin().referencedFiles().exposure().hiddenTests(source, template.text(row), capture.path(), place);
        } catch (IOException | InvalidPathException e) {
            template.source()
                    .rowProblem(
                            "files",
                            "the hidden files " + Text.quote(template.text(row)) + whose + " cannot be read: "
                                    + Text.line(Text.reason(e)),
                            "name a file or folder, relative to "
                                    + template.source().origin().name());
        }
        if (whose.isEmpty()) {
            template.source().path().ifPresent(template.source().origin().referencedFiles()::withhold);
        }
    }

    /** Whatever the template could name is kept from sandboxed arms, whichever rows a run takes. */
    public static void withholdEveryRows(Node source) {
        String text = source.text("");
        List<Path> found = List.of(
                text.startsWith("/") ? Path.of("/") : source.origin().folder().toAbsolutePath());
        for (String name : text.split("/", -1)) {
            String pattern =
                    Stream.of(name.split("\\{\\{.*?}}", -1)).map(Pattern::quote).collect(Collectors.joining(".*"));
            found = found.stream()
                    .flatMap(folder -> name.contains("{{")
                            ? Stream.of(requireNonNullElse(folder.toFile().list(), new String[0]))
                                    .filter(child -> child.matches(pattern))
                                    .map(folder::resolve)
                            : Stream.of(folder.resolve(name)))
                    .toList();
        }
        // A template that is one field alone could name the arms' own files too.
        if (!text.matches("(\\./)?\\{\\{[^}]*}}/?")) {
            found.forEach(source.origin().referencedFiles()::withhold);
        }
    }

    private FileTreeSnapshot capture(FieldTemplate template, JsonNode row) throws IOException {
        Node source = template.source();
        String typed = source.text("");
        Path folder = source.origin().folder().toAbsolutePath();
        Path path = folder.resolve(template.text(row)).normalize();
        if (!template.fields().isEmpty()) {
            String fixed = typed.substring(0, typed.lastIndexOf('/', typed.indexOf("{{")) + 1);
            Path base = folder.resolve(fixed).toRealPath();
            if (!path.toRealPath().startsWith(base) || path.toRealPath().equals(base)) {
                throw new IOException(
                        "it is not inside " + (fixed.isEmpty() ? "the rubric's folder" : Text.quote(fixed)));
            }
            source.origin().referencedFiles().withhold(path);
        }
        return capture(FileTreeSnapshot.name(source, path), path);
    }

    private FileTreeSnapshot capture(String name, Path path) throws IOException {
        if (!captures.containsKey(path)) {
            captures.putIfAbsent(path, new FileTreeSnapshot(name, path, Set.of()));
        }
        return requireNonNull(captures.get(path));
    }

    /** Copies a row's hidden files. What is there already stays, and of two entries the later wins. */
    void copy(JsonNode row, Path to) throws IOException {
        for (int i = entries.size() - 1; i >= 0; i--) {
            Entry entry = entries.get(i);
            FileTreeSnapshot capture = capture(entry.source(), row);
            String usual = Files.isDirectory(capture.path())
                    ? ""
                    : String.valueOf(capture.path().getFileName());
            try (ScratchFolder scratch = ScratchFolder.create()) {
                LayeredFolder.in(to).lay(copy(capture, scratch), entry.place().orElse(usual), Set.of(), Instant.now());
            }
        }
    }

    /** Copies a trial's kept files. Where those are changes, the rest of the workspace that they were made to follows. */
    public void copyWork(GraderInput subject, Path studyFolder, LayeredFolder to) throws IOException {
        Optional<FileTreeSnapshot> workspace = workspace(subject, studyFolder);
        if (workspace.isEmpty()) {
            KeptFileRestorer.restore(subject, Optional.empty(), to);
            return;
        }
        try (ScratchFolder scratch = ScratchFolder.create()) {
            KeptFileRestorer.restore(subject, Optional.of(copy(workspace.get(), scratch)), to);
        }
    }

    /** The files that the trial kept or deleted, and those of its workspace that an import would find by name. */
    List<String> namesOfWork(GraderInput subject, Path studyFolder) throws IOException {
        return Stream.concat(
                        subject.trial().attempt().files().stream().map(KeptFile::path),
                        workspace(subject, studyFolder).stream()
                                .flatMap(capture -> capture.names().stream())
                                .map(file -> IMPORTED.matcher(file).replaceFirst("$1"))
                                .distinct())
                .toList();
    }

    private Optional<FileTreeSnapshot> workspace(GraderInput subject, Path studyFolder) throws IOException {
        String template = subject.arm().workspace();
        if (!subject.arm().keepsChanges() || template == null) {
            return Optional.empty();
        }
        String name = new FieldTemplate(declared.textOf(template)).text(subject.row());
        return Optional.of(capture(name, studyFolder.resolve(name)));
    }

    private Path copy(FileTreeSnapshot capture, ScratchFolder scratch) throws IOException {
        digests.put(capture.name(), capture.digest());
        Path whole = scratch.work().resolve("copy");
        capture.copyTo(whole).ifPresent(name -> {
            throw StudyException.custody(
                    "the tests' file " + name + " changed while it was grading, and nothing was stored; grade again");
        });
        return whole;
    }
}
