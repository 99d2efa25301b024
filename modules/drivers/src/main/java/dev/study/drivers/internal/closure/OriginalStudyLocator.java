package dev.study.drivers.internal.closure;

import static java.util.Objects.requireNonNull;

import dev.study.core.StudyException;
import dev.study.core.internal.document.DocumentReader;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.SecretRedactor;
import dev.study.core.internal.plan.MultiStudyBundleReader;
import dev.study.core.internal.plan.ProfileOverlay;
import dev.study.core.internal.plan.StudyArms;
import dev.study.core.internal.plan.StudyFileReader;
import dev.study.core.internal.storage.ResultFolder;
import dev.study.core.result.Manifest;
import dev.study.core.result.Result;
import dev.study.spi.DocumentOrigin;
import dev.study.spi.Node;
import dev.study.spi.Problems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;

/** Finds the study that a result was run from: stored in the result, in a closure, or still in its own folder. */
public final class OriginalStudyLocator {
    private OriginalStudyLocator() {}

    /** A result's declaration as it was stored. */
    public static Node stored(Result result) {
        Path stored = new ResultFolder(result.path()).inputs().resolve(ResultFolder.DECLARATION);
        return DocumentReader.stored(stored, new DocumentOrigin(stored.toString(), result.source(), new Problems()));
    }

    /** A result's declaration in a form from which its arms can be started. */
    public static Node declared(Result earlier) {
        Manifest.Definition was = earlier.manifest().definition();
        Node study = stored(earlier);
        Path file = earlier.source().resolve(Path.of(was.study()).getFileName());
        study.origin().referencedFiles().declares(file, study.json());
        Optional<ClosureLayout> closure = behind(earlier);
        if (closure.isPresent()) {
            study = asRun(closure.get().read(was.profile()), was);
        } else if (study.has(MultiStudyBundleReader.DRIVER)
                || Json.string(study.json()).contains(SecretRedactor.MASK)) {
            // A key that was typed into a study is not stored, and a bundle's paths are relative to several files.
            if (!Files.exists(file)) {
                throw StudyException.config(
                        file + " does not exist, and its keys or paths are needed to start its arms or judges"
                                + "\n  fix: put it back"
                                + (earlier.sealed() ? "" : ", or seal the result as it is with study resume --close"));
            }
            study = asRun(StudyFileReader.read(file, was.profile()), was);
        }
        return study;
    }

    private static Node asRun(Node written, Manifest.Definition was) {
        return ProfileOverlay.apply(StudyArms.of(written, was.selection()).study(), Optional.ofNullable(was.profile()));
    }

    /** Verifies the closure that a result was run from, if it was and that is still there. */
    public static Optional<ClosureLayout> behind(Result result) {
        return ClosureManifest.around(result.source())
                .map(folder -> ClosureManifest.open(folder).layout(folder));
    }

    /** The result with its study's files in the closure at {@code folder}, which must hold the study that it ran. */
    public static Result movedTo(Result result, Path folder) {
        ClosureManifest closure = ClosureManifest.open(folder);
        Manifest manifest = result.manifest();
        // Another sample of the rows has other fixtures, and other default limits.
        boolean sample = !Objects.equals(manifest.definition().limit(), closure.limit());
        boolean same = sample
                ? closure.identity().entrySet().stream()
                        .allMatch(part -> part.getKey().equals("fixtures")
                                || part.getValue().equals(manifest.identity().get(part.getKey())))
                : closure.fingerprint().equals(manifest.fingerprint());
        if (!same || !closure.name().equals(manifest.definition().name())) {
            throw StudyException.config(folder + " does not hold the study that " + result.path()
                    + " ran\n  fix: name the closure that it was run from");
        }
        return result.withSource(
                requireNonNull(closure.layout(folder).studyFile().getParent()));
    }

    /** Does work that may need a result's study. If it is refused and that study's folder is gone, says what to do. */
    public static <T> T needingSource(Result result, Supplier<T> work) {
        try {
            return work.get();
        } catch (StudyException refused) {
            if (refused.code() != StudyException.Code.CONFIG || Files.isDirectory(result.source())) {
                throw refused;
            }
            throw StudyException.config(refused.getMessage() + "\nThe study's folder, " + result.source()
                    + ", is gone. If it was in a closure that has moved, name that with --closure DIR");
        }
    }
}
