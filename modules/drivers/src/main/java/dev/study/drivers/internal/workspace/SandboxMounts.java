package dev.study.drivers.internal.workspace;

import static java.util.Objects.requireNonNull;

import dev.study.core.internal.driver.StudyDeclaration;
import dev.study.process.internal.ExecutableFinder;
import dev.study.process.internal.ScratchFolder;
import dev.study.process.internal.capture.FileTreeSnapshot;
import dev.study.process.internal.capture.GeneratedFiles;
import dev.study.process.internal.sandbox.Sandbox;
import dev.study.spi.FileLeftOutOfCapture;
import dev.study.spi.Node;
import dev.study.spi.ReferencedFiles;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Works out which of a study's files a sandboxed arm sees. A root is shown as a copy of what was captured, so its Git
 * history, credentials, results and answers are absent rather than covered, even those that appear later.
 */
final class SandboxMounts {
    private final Path folder;
    private final Set<Path> named;
    private final Set<Path> withheld = new HashSet<>();

    SandboxMounts(StudyDeclaration declaration, Set<Path> named, List<Path> runtime) throws IOException {
        this.named = named;
        folder = declaration.folder().toAbsolutePath().normalize();
        ReferencedFiles referencedFiles = declaration.root().origin().referencedFiles();
        withheld.addAll(referencedFiles.exposure().ofGraders());
        // One file, such as an interpreter, may serve both the arm and a grader.
        withheld.removeAll(real(named));
        withheld.removeAll(real(runtime));
        withheld.addAll(real(referencedFiles.withheld()));
    }

    boolean withholds(Path file) throws IOException {
        return Stream.iterate(file.toRealPath(), Objects::nonNull, Path::getParent)
                .anyMatch(withheld::contains);
    }

    private static Set<Path> real(Collection<Path> paths) throws IOException {
        Set<Path> real = new HashSet<>();
        for (Path path : paths) {
            if (Files.exists(path)) {
                real.add(path.toRealPath());
            }
        }
        return real;
    }

    Sandbox addTo(Sandbox base, List<Node> roots) throws IOException {
        Sandbox sandbox = base.folder(folder);
        Set<Path> wanted = new TreeSet<>();
        roots.forEach(root ->
                root.path().ifPresent(path -> wanted.add(path.toAbsolutePath().normalize())));
        named.stream().filter(Files::isDirectory).forEach(path -> wanted.add(path.normalize()));
        Map<Path, Path> copies = new HashMap<>();
        // In order of their paths, so a root comes before those inside it.
        for (Path root : wanted) {
            if (Files.isDirectory(root)
                    && !withheld.contains(root.toRealPath())
                    && inCopies(root, copies).filter(Files::exists).isEmpty()) {
                Path copy = inCopies(root, copies).isPresent()
                        ? inCopies(root, copies).get()
                        : ScratchFolder.create().work();
                copy(root, copy);
                if (inCopies(root, copies).isEmpty()) {
                    copies.put(root, copy);
                    sandbox = sandbox.readFixed(copy, root);
                }
            }
        }
        wanted.addAll(named);
        for (Path path : wanted) {
            Optional<Path> copied = inCopies(path.normalize(), copies);
            if (withheld.contains(path.toRealPath()) || Files.isDirectory(path)) {
                continue;
            }
            if (copied.isPresent() && !Files.exists(copied.get(), LinkOption.NOFOLLOW_LINKS)) {
                Files.createDirectories(requireNonNull(copied.get().getParent()));
                Files.copy(path, copied.get());
            } else if (copied.isEmpty()) {
                sandbox = sandbox.readFixed(path);
            } else if (inCopies(path.toRealPath(), copies).isEmpty() && Files.isSymbolicLink(path)) {
                sandbox = sandbox.readFixed(path);
            }
        }
        ExecutableFinder.awaitWritten();
        for (Path path : hidden()) {
            sandbox = sandbox.hide(path);
        }
        return sandbox;
    }

    private static Optional<Path> inCopies(Path path, Map<Path, Path> copies) {
        return copies.entrySet().stream()
                .filter(copy -> path.startsWith(copy.getKey()))
                .map(copy -> copy.getValue().resolve(copy.getKey().relativize(path)))
                .findFirst();
    }

    private void copy(Path root, Path to) throws IOException {
        var capture = new FileTreeSnapshot(".", root, withheld);
        Optional<String> changed = capture.copyTo(to);
        if (changed.isPresent()) {
            throw new IOException(Text.quote(changed.get()) + " changed while the study was running");
        }
        // A link that leaves the root, as a virtual environment's python does, works if its target is mounted.
        for (FileLeftOutOfCapture skipped : capture.skipped()) {
            Path link = root.resolve(skipped.path());
            if (Files.isSymbolicLink(link) && !Files.exists(to.resolve(skipped.path()), LinkOption.NOFOLLOW_LINKS)) {
                Files.createSymbolicLink(to.resolve(skipped.path()), Files.readSymbolicLink(link));
            }
        }
    }

    /** For when the study lies in a system folder or under one of the runtime's paths, which are shown as they are. */
    private Set<Path> hidden() throws IOException {
        Set<Path> hidden = new HashSet<>(withheld);
        hidden.addAll(GeneratedFiles.within(folder));
        for (Path above = folder; above != null; above = above.getParent()) {
            hidden.add(above.resolve(".git"));
        }
        return hidden;
    }
}
