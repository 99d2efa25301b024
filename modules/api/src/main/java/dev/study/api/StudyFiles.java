package dev.study.api;

import static java.util.Objects.requireNonNull;

import dev.study.core.StudyException;
import dev.study.core.internal.plan.Bundle;
import dev.study.core.internal.tree.Documents;
import dev.study.core.internal.tree.Needs;
import dev.study.core.internal.tree.Node;
import dev.study.core.internal.tree.Origin;
import dev.study.core.internal.tree.Problems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds and reads a declaration, in either layout, with whatever its caller added in code. */
final class StudyFiles {
    private static final List<String> USUAL_NAMES = List.of("study.yaml", "study.yml", "study.json");

    private StudyFiles() {}

    static Node read(Settings settings) {
        Node study = settings.file == null ? null : read(locate(settings.file), settings.profile);
        if (study != null && settings.declared.isEmpty()) {
            return study;
        }
        Problems problems = study == null ? new Problems() : study.origin().problems();
        Needs needs = study == null ? new Needs() : study.origin().needs();
        Node inCode =
                Documents.of(settings.declared, new Origin("code", Path.of("").toAbsolutePath(), problems, needs));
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

    static Node read(Path file, @Nullable String profile) {
        Path folder = requireNonNull(file.toAbsolutePath().getParent());
        Node study = Documents.read(file, new Origin(file.toString(), folder, new Problems()));
        study.origin().needs().declares(file, study.json());
        return study.has(Bundle.DRIVER) ? Bundle.read(study, profile) : study;
    }

    private static Path locate(Path given) {
        if (Files.exists(given) && !Files.isDirectory(given)) {
            return given;
        }
        return Stream.concat(
                        Bundle.studyFile(given).stream(), USUAL_NAMES.stream().map(given::resolve))
                .filter(Files::isRegularFile)
                .findFirst()
                .orElseThrow(() ->
                        StudyException.config(given + (Files.exists(given) ? " holds no study.yaml" : " does not exist")
                                + Bundle.studyFile(given)
                                        .filter(file -> !given.toString().contains("."))
                                        .map(file -> ", and there is no " + file)
                                        .orElse("")
                                + "\n  fix: name a study file, or write one with study init"));
    }
}
