package dev.study.grading.internal.hiddentests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.study.core.KeptFile;
import dev.study.core.internal.dataset.FieldTemplate;
import dev.study.core.internal.io.Glob;
import dev.study.core.internal.io.Json;
import dev.study.grading.internal.assertion.GraderInput;
import dev.study.process.internal.capture.FolderListing;
import dev.study.spi.Node;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Finds what a trial did to the configuration of test runners, so that hidden tests can run without it. */
final class TestRunnerConfigChanges {
    private static final int MOST_READ = 8 << 20;
    private static final List<Kind> KINDS = kinds();

    /** The rest of a package.json, such as its {@code type}, belongs to the code. */
    private static final List<String> RUNNER_MEMBERS = List.of("scripts", "config", "jest", "mocha", "ava", "babel");

    private record Kind(PathMatcher name, Pattern content) {}

    /** @param wanted the content that the tests are to see, or nothing if the file is to be absent */
    record Change(String path, Optional<byte[]> wanted) {}

    /** Lays a trial's files. */
    interface Work {
        void lay(LayeredFolder overlay) throws IOException;
    }

    private final Node declared;
    private final Path studyFolder;
    private final List<PathMatcher> allowed = new ArrayList<>();

    /** {@code allowConfig} has globs of the files that are the trial's to write. */
    TestRunnerConfigChanges(Node allowConfig, Path studyFolder) {
        declared = allowConfig;
        this.studyFolder = studyFolder;
        for (Node item : allowConfig.json().isString() ? List.of(allowConfig) : allowConfig.items()) {
            try {
                allowed.add(atAnyDepth(TestsAssertion.inside(item.text(""), item)));
            } catch (PatternSyntaxException e) {
                item.problem(
                        Text.quote(item.text("")) + " is not a glob: " + e.getDescription(), "write one like pom.xml");
            }
        }
    }

    private static PathMatcher atAnyDepth(String glob) {
        return Glob.of("**/" + glob);
    }

    private static List<Kind> kinds() {
        try (InputStream in = requireNonNull(TestRunnerConfigChanges.class.getResourceAsStream("runner-config.txt"))) {
            return new String(in.readAllBytes(), UTF_8)
                    .lines()
                    .filter(line -> !line.isBlank() && !line.startsWith("#"))
                    .map(line -> line.split(" +", 2))
                    .map(parts -> new Kind(atAnyDepth(parts[0]), Pattern.compile(parts.length > 1 ? parts[1] : "")))
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** {@code work} holds the hidden files alone so far. They win over the trial's, so they need no undoing. */
    List<Change> changes(GraderInput subject, Path work) throws IOException {
        List<Change> changes = new ArrayList<>();
        for (KeptFile file : subject.trial().attempt().files()) {
            Path name = Path.of(file.path());
            Optional<Kind> kind =
                    KINDS.stream().filter(each -> each.name().matches(name)).findFirst();
            if (kind.isEmpty()
                    || installed(name)
                    || allowed.stream().anyMatch(glob -> glob.matches(name))
                    || !LayeredFolder.in(work).vacant(file.path())) {
                continue;
            }
            Optional<byte[]> theirs =
                    read(Optional.ofNullable(file.blob()).map(subject.store().blobs()));
            Optional<byte[]> original =
                    "added".equals(file.change()) ? Optional.empty() : read(original(subject, name));
            Optional<byte[]> wanted = name.endsWith("package.json") ? withRunnerMembers(theirs, original) : original;
            if (!Arrays.equals(theirs.orElse(null), wanted.orElse(null))
                    && Stream.concat(theirs.stream(), original.stream())
                            .map(bytes -> new String(bytes, UTF_8))
                            .anyMatch(kind.get().content().asPredicate())) {
                changes.add(new Change(file.path(), wanted));
            }
        }
        return changes;
    }

    /** Lays a trial's work in {@code work}, with these changes undone. */
    static void layWithout(List<Change> changes, Path work, Work trials) throws IOException {
        LayeredFolder overlay = LayeredFolder.in(work);
        // Each takes its place first, so that neither the trial's version nor a link can.
        List<Path> absent = new ArrayList<>();
        for (Change change : changes) {
            if (overlay.vacant(change.path())) {
                Path file = work.resolve(change.path());
                Files.createDirectories(requireNonNull(file.getParent()));
                byte[] content = change.wanted().orElse(new byte[0]);
                Files.write(file, content).toFile().setExecutable(new String(content, UTF_8).startsWith("#!"));
                if (change.wanted().isEmpty()) {
                    absent.add(file);
                }
            }
        }
        trials.lay(overlay);
        for (Path file : absent) {
            Files.delete(file);
        }
    }

    /** A library's own files configure nothing here, and it may not load without them. */
    private static boolean installed(Path name) {
        return Stream.of("/node_modules/", "/site-packages/").anyMatch(("/" + name)::contains);
    }

    private Optional<Path> original(GraderInput subject, Path name) throws IOException {
        String template = subject.arm().workspace();
        if (template == null) {
            return Optional.empty();
        }
        Path workspace = studyFolder.resolve(new FieldTemplate(declared.textOf(template)).text(subject.row()));
        Path file = workspace.resolve(name);
        return Files.isRegularFile(file) ? FolderListing.targetWithin(file, workspace.toRealPath()) : Optional.empty();
    }

    private static Optional<byte[]> read(Optional<Path> file) throws IOException {
        if (file.isEmpty()) {
            return Optional.empty();
        }
        try (InputStream in = Files.newInputStream(file.get())) {
            return Optional.of(in.readNBytes(MOST_READ));
        }
    }

    /** The trial's package.json, with the members that runners read as they were. */
    private static Optional<byte[]> withRunnerMembers(Optional<byte[]> theirs, Optional<byte[]> original) {
        if (!(json(theirs) instanceof ObjectNode trials)) {
            return original;
        }
        JsonNode before = json(original);
        ObjectNode merged = trials.deepCopy().remove(RUNNER_MEMBERS);
        RUNNER_MEMBERS.stream().filter(before::has).forEach(member -> merged.set(member, before.get(member)));
        return merged.equals(trials) ? theirs : Optional.of(Json.bytes(merged));
    }

    private static JsonNode json(Optional<byte[]> bytes) {
        return Json.parseOrMissing(bytes.map(text -> new String(text, UTF_8)).orElse(""));
    }
}
