package dev.study.api;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import dev.study.core.KeptFile;
import dev.study.core.internal.io.Json;
import dev.study.grading.internal.assertion.Subject;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Lays a trial's work out in a folder again. */
final class KeptFiles {
    private KeptFiles() {}

    /**
     * Copies the kept files into a folder that has no links. What is there already stays, and so does its place.
     *
     * @return the names of the files that the trial deleted
     */
    static List<String> copy(Subject subject, Path to) throws IOException {
        List<String> deleted = new ArrayList<>();
        for (KeptFile file : subject.trial().attempt().files()) {
            if (file.blob() == null) {
                deleted.add(file.path());
            } else {
                place(subject.store().blobs().apply(file.blob()), to, file.path());
            }
        }
        return deleted;
    }

    /** Whether some arm's {@code keep} could take a module of this name. All arms are judged alike. */
    static boolean couldHold(Subject subject, String module) {
        return subject.store().drivers().stream()
                .filter(driver -> driver.hasNonNull("keep"))
                .map(driver -> driver.path("keep"))
                .flatMap(keep -> keep.isArray() ? keep.valueStream() : Stream.of(keep))
                .map(Json::text)
                .anyMatch(glob -> glob.contains(module) || !glob.matches("[\\w/.-]+\\.\\w+"));
    }

    /** A result keeps no modes, so a file is made executable when it begins as a script or a program does. */
    static void place(Path content, Path folder, String name) throws IOException {
        Path file = folder.resolve(name).normalize();
        if (!file.startsWith(folder) || !vacant(file)) {
            return;
        }
        Files.createDirectories(requireNonNull(file.getParent()));
        try (var in = new BufferedInputStream(Files.newInputStream(content))) {
            in.mark(4);
            String head = new String(in.readNBytes(4), ISO_8859_1);
            in.reset();
            Files.copy(in, file);
            if (head.startsWith("#!") || head.equals("\177ELF")) {
                file.toFile().setExecutable(true);
            }
        }
    }

    private static boolean vacant(Path file) {
        Path existing = file;
        while (!existing.toFile().exists()) {
            existing = requireNonNull(existing.getParent());
        }
        return !existing.equals(file) && Files.isDirectory(existing);
    }
}
