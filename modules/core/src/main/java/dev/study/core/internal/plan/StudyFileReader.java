package dev.study.core.internal.plan;

import static java.util.Objects.requireNonNull;

import dev.study.core.StudyException;
import dev.study.core.internal.document.DocumentReader;
import dev.study.spi.DocumentOrigin;
import dev.study.spi.Node;
import dev.study.spi.Problems;
import dev.study.spi.ReferencedFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** Finds and reads a declaration, in either layout, with whatever its caller added in code. */
public final class StudyFileReader {
    private static final List<String> USUAL_NAMES = List.of("study.yaml", "study.yml", "study.json");

    private StudyFileReader() {}

    public static Node read(@Nullable Path file, @Nullable String profile, ObjectNode declared) {
        Node study = file == null ? null : read(locate(file), profile);
        if (study != null && declared.isEmpty()) {
            return study;
        }
        Problems problems = study == null ? new Problems() : study.origin().problems();
        ReferencedFiles referencedFiles =
                study == null ? new ReferencedFiles() : study.origin().referencedFiles();
        Node inCode = DocumentReader.of(
                declared, new DocumentOrigin("code", Path.of("").toAbsolutePath(), problems, referencedFiles));
        if (study == null) {
            return inCode;
        }
        List<Node> criteria = Stream.of(study, inCode)
                .flatMap(part -> part.get("criteria").items().stream())
                .toList();
        Node whole = study.overlaid(inCode);
        return criteria.isEmpty()
                ? whole
                : whole.with("criteria", whole.get("criteria").listOf(criteria));
    }

    public static Node read(Path file, @Nullable String profile) {
        Path folder = requireNonNull(file.toAbsolutePath().getParent());
        Node study = DocumentReader.read(file, new DocumentOrigin(file.toString(), folder, new Problems()));
        study.origin().referencedFiles().declares(file, study.json());
        return study.has(MultiStudyBundleReader.DRIVER) ? MultiStudyBundleReader.read(study, profile) : study;
    }

    private static Path locate(Path given) {
        if (Files.exists(given) && !Files.isDirectory(given)) {
            return given;
        }
        return Stream.concat(
                        MultiStudyBundleReader.studyFile(given).stream(),
                        USUAL_NAMES.stream().map(given::resolve))
                .filter(Files::isRegularFile)
                .findFirst()
                .orElseThrow(() ->
                        StudyException.config(given + (Files.exists(given) ? " holds no study.yaml" : " does not exist")
                                + MultiStudyBundleReader.studyFile(given)
                                        .filter(file -> !given.toString().contains("."))
                                        .map(file -> ", and there is no " + file)
                                        .orElse("")
                                + "\n  fix: name a study file, or write one with study init"));
    }
}
