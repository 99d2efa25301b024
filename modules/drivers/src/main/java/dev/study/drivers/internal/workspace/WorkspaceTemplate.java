package dev.study.drivers.internal.workspace;

import dev.study.core.Scenario;
import dev.study.core.internal.dataset.DatasetLocator;
import dev.study.core.internal.dataset.FieldTemplate;
import dev.study.core.internal.driver.StudyDeclaration;
import dev.study.core.internal.driver.TrialContext;
import dev.study.core.internal.io.FixableIOException;
import dev.study.core.internal.io.Json;
import dev.study.process.internal.capture.FileTreeSnapshot;
import dev.study.spi.Node;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** An arm's {@code workspace}: the folder, perhaps one for each row, of which a trial gets a copy. */
final class WorkspaceTemplate {
    private final Node node;
    private final FieldTemplate template;
    private final Path folder;
    private final List<Path> datasets;

    /** The folder that the declaration itself names. No row's value can lead out of it. */
    private final String fixed;

    private final Map<String, FileTreeSnapshot> captures = new ConcurrentHashMap<>();
    private final Map<String, String> digests = new ConcurrentHashMap<>();

    WorkspaceTemplate(Node node, StudyDeclaration declaration) {
        this.node = node;
        template = new FieldTemplate(node);
        folder = node.origin().folder().toAbsolutePath().normalize();
        datasets = DatasetLocator.localFiles(declaration.root());
        String text = node.text("");
        fixed = template.fields().isEmpty() ? text : text.substring(0, text.lastIndexOf('/', text.indexOf("{{")) + 1);
        if (template.fields().isEmpty() && !node.json().isContainer()) {
            capture(text, "");
        }
    }

    List<FieldTemplate> templates() {
        return template.fields().isEmpty() ? List.of() : List.of(template);
    }

    void check(Scenario scenario) {
        if (!template.fields().isEmpty()
                && !node.json().isContainer()
                && template.check(scenario.id(), scenario.row(), Set.of())) {
            capture(template.text(scenario.row()), " of scenario " + Text.quote(scenario.id()));
        }
    }

    String definition() {
        return name(Json.text(node.json()));
    }

    Map<String, String> captured() {
        return Map.copyOf(digests);
    }

    Map<String, String> captured(Scenario scenario) {
        String name = name(template.text(scenario.row()));
        return Map.of(name, digests.getOrDefault(name, ""));
    }

    /** Fills {@code to}. If the workspace is no longer what was captured, it names what changed. */
    Optional<String> copy(TrialContext trial, Path to) throws IOException {
        String text = Json.text(template.render(trial::field));
        FileTreeSnapshot capture = captures.get(name(text));
        try {
            capture = capture != null ? capture : take(text);
        } catch (FixableIOException | NoSuchFileException gone) {
            return Optional.of(name(text));
        }
        Optional<String> changed = capture.copyTo(to);
        if (changed.isEmpty()) {
            capture.copyFolderModes(to);
        }
        return changed;
    }

    private FileTreeSnapshot take(String text) throws IOException {
        locate(text);
        FileTreeSnapshot capture = captures.get(name(text));
        if (capture == null) {
            capture = new FileTreeSnapshot(name(text), folder.resolve(text), Set.of());
            capture.neededBy(node);
            captures.put(name(text), capture);
            // A trial sees empty folders too.
            digests.put(name(text), Json.digest(List.of(capture.digest(), capture.folders())));
        }
        return capture;
    }

    private void capture(String text, String whose) {
        String what = "the workspace " + Text.quote(text) + whose;
        try {
            take(text);
        } catch (FixableIOException e) {
            node.rowProblem(e.fix(), what + " " + e.getMessage(), e.fix());
        } catch (IOException | InvalidPathException e) {
            node.rowProblem(
                    "unreadable",
                    what + " cannot be copied: " + Text.line(Text.reason(e)),
                    "name a folder that you may read, with only what a trial needs");
        }
    }

    private void locate(String text) throws IOException {
        Path path = folder.resolve(text);
        Path base = folder.resolve(fixed);
        boolean fromRow = !template.fields().isEmpty();
        if (fromRow && !below(path.normalize(), base.normalize())) {
            throw outside();
        }
        if (!Files.isDirectory(path)) {
            throw new FixableIOException(
                    "is not a folder",
                    "name a folder, relative to " + node.origin().name());
        }
        Path real = path.toRealPath();
        if (fromRow && !below(real, base.toRealPath())) {
            throw outside();
        }
        boolean holdsDataset = false;
        for (Path dataset : datasets) {
            holdsDataset |= Files.exists(dataset) && dataset.toRealPath().startsWith(real);
        }
        if (holdsDataset || folder.toRealPath().startsWith(real)) {
            throw new FixableIOException(
                    "holds the study or its dataset, and so the answers",
                    "put what a trial starts with in a folder of its own");
        }
        node.origin().referencedFiles().exposure().workspace(real);
    }

    private static boolean below(Path path, Path base) {
        return path.startsWith(base) && !path.equals(base);
    }

    private FixableIOException outside() {
        return new FixableIOException(
                "is not inside " + (fixed.isEmpty() ? "the study's folder" : Text.quote(fixed)),
                "give the row the name of a folder in there, without .. or a link that leaves it");
    }

    /** The path as the fingerprint holds it, which says nothing of where the study lies. */
    private String name(String text) {
        String name = text;
        if (text.startsWith(folder + "/")) {
            name = text.substring(folder.toString().length() + 1);
        } else if (text.startsWith("/")) {
            name = text.substring(fixed.lastIndexOf('/', fixed.length() - 2) + 1);
        }
        return name.replaceFirst("^(\\./)+", "") + (name.endsWith("/") ? "" : "/");
    }
}
